import pytest

from tests.detect.people.marked import marked, plain
from underprompt.detect.people import find_people

NAMES = [
    "Ask [Kowalski] today. Tell [Quelbrena Zubizarreta] too. Call [Ana Ruiz].",
    "Estimado Sr. [Cabeza]:\nLe informamos",
    "de otro, doña [Olvido Sastre Naval], viuda",
    "Dña. [Mª del Pilar Bravo y Luna], vecina de Sevilla",
    "Sr. [Puig i Cadafalch]",
    "Beneficiario: [ROCA VIDAL, MONTSERRAT]",
    "Apellidos ........ [Prado Mesa]",
    "[Ana López] - [Juan Pérez]",
    "si no está llama a [nacho]",
    "12/3/26, 18:04 - [Txema]: vale",
    "Refund [Laura Bennett]'s order.",
    "[María de los Ángeles Cruz Blanco] firmó ayer.",
    "Ask [Pieter van der Meer] or [Jean-Pierre d'Estaing].",
    "[Sean O'Brien] met [Łukasz Wiśniewski] and [Xiaoming Zhao].",
    "We heard from [Zvonimira Brankovina] today.",
    "Approved by [J. L. Carretero] on Monday.",
    "[Bill Cook] and [June Carter] resigned.",
    "[Julio Prado] viene en julio.",
    "De una parte, D. [Eusebio Toledano Barrios], mayor de edad",
    "Se notifica a [Mª Teresa Olmedo] la fecha.",
    "PAGO DE [PEACE OKONKWO] RECIBO MENSUAL",
    "Dear Mr. [Stone],",
    "Estimada Sra. [Cabezas]:",
    "Con doña [Pilar Casado Rubio], vecina de Lugo.",
    "First name: [Hope]\nLast name: [Church]",
    "Nombre: [Amparo]\nApellidos: [Cuesta Redondo]",
    '"last_name": "[Field]", "status": "Open"',
    "| Last name | [Okonedo] |",
    'To: "[Okafor, Chidi]"',
    "[Navarro Gil, Beatriz];Pendiente",
    "[GARRIDO LUNA, FRANCISCO JAVIER] 1.200,00 NOMINA",
    "RECIBO DEVUELTO POR [ANTONIO CORDERO VEGA] MOTIVO SALDO INSUFICIENTE",
    "spoke to [dave miller], told [jenny] already",
    "llamar a [pepe molina] mañana",
    "me llamo [dolores] y no me llega la factura",
    "Un abrazo,\n[Sole]",
    "Could you ask [Mark] whether it shipped?",
    "[Sofía] pasará el jueves.",
    "[Frank Price] is unhappy; [Price] wants a refund.",
    "[John Smith], Co-founder",
    "[Ana Ruiz] Acme Ltd",
    "🎉 Thanks, [Priya]!",
]
ORDINARY = [
    "St. Louis",
    "Lincoln Park",
    "Rogers Canada",
    "Show overdue invoices for May",
    "Which customers in Austin spent the most in April?",
    "Compare sales in Georgia and Virginia",
    "Mark invoice 4411 as paid",
    "Will the order ship by Friday?",
    "Dame las ventas de Julio y Agosto",
    "¿Cuántos pedidos hay en Valencia y León?",
    "Dale un descuento",
    "We use Kubernetes and Salesforce.",
    "São Paulo",
    "United Kingdom",
    "Edmonton",
    "Charlotte",
    "Alcalá de Henares",
    "Nordrhein-Westfalen",
    "Sales Support Agent",
    "Sr. Software Engineer",
    "Pendiente de Pago",
    "Amber",
    "Jasmine Shampoo",
    "Jamón Serrano",
    "Dell Latitude Laptop",
    "Smith & Sons Ltd",
    "Talleres Martínez S.L.",
    "Müller GmbH",
    "Dear Valued Customer,",
    "Product name: Blue Widget",
    "| First Name | Last Name |",
    "Name:\nDate:",
    "https://example.com/laura/orders",
]


@pytest.mark.parametrize("case", NAMES)
def test_a_name_is_one_span_without_its_title(case):
    assert marked(plain(case), find_people) == case


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays_visible(text):
    assert marked(text, find_people) == text

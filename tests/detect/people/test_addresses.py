import pytest

from tests.detect.people.marked import marked, plain
from underprompt.detect.people import find_people

ADDRESSES = [
    "on the corner of {Maple Street and Fifth Avenue}.",
    "{8 Mill Road}\n{THRUMPLEBY}\n, null\n{40112}",
    "Calle: {Morelos}  No. Ext.: {215}  No. Int.: {4-B}  Colonia: {Centro}",
    "{paseo de zorrilla 101, 5 c}, {47007} valladolid",
    "Vía: {Huertas} Nº: {14} Piso: {2}",
    "Domicilio: {Huertas} Núm.: {14} Puerta: {B}",
    "{Calle Huertas} Nº: {14}",
    "{Calle Luna} Apt: {4B} Km: {7}",
    "Calle: {Luna} No. Ext: {14} No. Int: {3}",
    "Street: {Acacia}\nHouse no: {12}",
    "Nombre de la vía: {Hermanos Machado}  Nº: {14}  Piso: {2}  Puerta: {C}\nC.P.: {41009}  Localidad: Sevilla",
    "Domicilio ........ {Las Acacias 7}\nCódigo postal ........ {33204}",
    "DOMICILIO\n{C. ARENAL 9 P03 B}",
    "en {calle de los Herreros número veintisiete, piso segundo, letra B}, y con DNI",
    "notificaciones en {Ronda de Capuchinos, 8, bajo derecha}, {49800}.",
    "sita en {Avda. del Sur nº 112, 5º dcha}., de Torrejón de Ardoz ({28850}), se arrienda",
    "{Pol. Ind. Las Quemadas, parcela 118, nave 4}",
    "{Ctra. N-340, km 172,5}, {29660} Marbella",
    "{Pº de la Castellana 200, 9ª planta}",
    "{C/. San Roque, s/n} - {10600} Plasencia",
    "{CL DOCTOR FLEMING 0012 PL 03 PT B}",
    "Estamos en {Las Flores 4, 2º B}",
    "{Los Almendros 18}\n{45300} Ocaña",
    "{Rose Cottage, Church Lane}, {Little Wenlock}, Telford {TF6 5BE}",
    "{12 Mill Road}, {Thrumpleby}.",
    "Ship to {4410 N. Maple Ave., Apt 12B}, Fresno, CA {93726} today.",
    "{Flat 3\n27b Thornmere Lane}\nYork\n{YO1 7HH}\nTotal due: £12.00",
    "{Flat 3\r\n27b Thornmere Lane}\r\nYork\r\n{YO1 7HH}",
    "{1500 W 3RD ST STE 200}\nCLEVELAND OH {44113}",
    "send it to {14 station road}, springfield il {62704}",
    "{PO Box 118}, Denver, CO {80201}",
    "{C/ Alcalá, 142, 3.º B}, {28009} Madrid",
    "en {Avda. de la Constitución 18, 2º izda}., {41004} Sevilla",
    "{Travesía del Pez, s/n}\n{37008} Salamanca\nEspaña",
    "{Carrer de Mallorca, 274, 2n 1a}, {08037} Barcelona",
    "vivo en {calle olmo 12, 4b}",
    "{CALLE MAYOR N 5}",
    "{Carrera 15 # 93-47 Apto 502}, Bogotá",
    "Domicilio: {Hermanos Bécquer 6}",
    "Código postal: {46003}",
    "{12 bis, rue du Faubourg Saint-Antoine}",
    "{Theodor-Heuss-Straße 34}",
    "{Keizersgracht 221}, {1016 DV} Amsterdam",
    "{ul. Długa 5/12}, {31-147} Kraków",
    "{Via Garibaldi 8}",
    "Vive en {Joaquín Suárez 2906}.",
    "ENTREGAR A [SUSANA RAMOS] EN {AVENIDA DEL PUERTO 112 PUERTA 9}",
    "{42 Oak Road}\n[John Smith]\nLondon",
    "{42 Oak Road}. Order 12345 shipped.",
    "Calle y número: {Insurgentes Sur 1602, Int. 4}",
    "{Gran Vía 28}",
    "Ship to [Laura Bennett], {1699 Maple Valley}, Fresno, CA {93726}",
    '"street": "{Arturo Prat 961}"',
    "{Avenida J.J. Castelli N° 5488}",
    "{Transversal 5 Este # 9-77}",
    "{AV ANDALUCIA 14 3 B};{29006};MALAGA\n[SANZ BARRIGA, BEATRIZ]",
    "{Calle Mayor 5}, 1500 euros",
]
ORDINARY = [
    "Artículo 5, 2º párrafo. Pedido 28013 Urgente.",
    "Véase el Anexo 2, 3º apartado.",
    "Nos vemos en la plaza. Pregunte allí.",
    "Tipo de vía: Calle",
    "Vía: Correo",
    "Dirección: Madrid",
    "Enviado por la vía rápida, en lugar de 4 bultos.",
    "It is a 10 minute drive from the office.",
    "The meeting takes place on 5 May in Room 12.",
    "A flat 20% discount applies.",
    "See Section 4 Data Center Operations.",
    "Runs on Windows 11.",
    "500 GB Hard Drive",
    "2024 Financial Close",
    "Laptop M3 8GB",
    "Office Suite 2021",
    "IP address: 10.0.0.1",
    "Invoice 10432 Madrid office",
    "Salió a la calle a las 5.",
    "La plaza de garaje 12 está libre.",
]


@pytest.mark.parametrize("case", ADDRESSES)
def test_street_flat_and_postcode_are_hidden_and_the_city_is_not(case):
    assert marked(plain(case), find_people) == case


@pytest.mark.parametrize("text", ORDINARY)
def test_numbers_beside_street_words_stay_visible(text):
    assert marked(text, find_people) == text

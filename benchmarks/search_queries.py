"""Notes, and searches that should find each. A model wrote and labelled them all.

Each line is a note, then three searches for it: other forms of its words, its words misspelt, and its meaning.
"""

# ruff: noqa: E501

ENGLISH = """
The courier left the parcels in the rain and two boxes were ruined | parcel ruin | courrier parcells | shipment damaged by bad weather
Asked to pay the balance in three monthly instalments | paying instalment | instalmments montly | wants a payment plan
Threatened to cancel the contract unless prices come down | threatening cancellation | threatend contrct | might leave because we are too expensive
Needs wheelchair access at the front entrance | wheelchairs entrances | weelchair enterance | disabled visitor
The logo was printed upside down on the banners | printing banner | bannners upsside | signs came out inverted
Closed for holidays during the whole of August | closing holiday | hollidays augost | away on summer vacation
Prefers recycled paper and vegetable inks | recycling ink | recicled vegetible | environmentally friendly materials
Was charged twice for the same order and wants a refund | charges refunded | refuund chargged | duplicate billing
Opening a second bakery near the station in spring | bakeries opened | bakerry staton | new bread shop
Allergic to nuts, so no snacks in the gift hampers | snack hamper | alergic hammpers | food intolerance
The van could not park outside the warehouse | parking warehouses | wharehouse outsde | no space for the delivery vehicle
Praised the friendly staff and left a glowing review | praising reviews | freindly reveiw | happy customer
Their accountant wants invoices sent as spreadsheets | accountants spreadsheet | acountant spredsheets | bookkeeper needs Excel files
Cannot log in to the portal since the update | logging updated | portall updatte | problem accessing the website
Ordered invitations for a wedding in the autumn | invitation weddings | invitatons weding | getting married soon
The company has gone into liquidation and owes us money | liquidated owing | liqidation compny | bankrupt debtor
Wants samples of glossy and matte finishes before deciding | sample finish | glosy finnishes | would like to see examples first
A flood destroyed the stock in their basement | flooding basements | basment destroied | water damage
Only answers the telephone after six in the evening | answering evenings | telefone evning | call at night
Sponsors the local football club every season | sponsoring clubs | sponsers footbal | supports a soccer team
"""

SPANISH = """
Presentó una reclamación porque las tarjetas llegaron dobladas | reclamaciones tarjeta | reclamasion tarjettas | queja por producto defectuoso
Pide aplazar el pago hasta que cobre la subvención | aplazado subvenciones | aplasar subvension | necesita más tiempo para pagar
El camión no cabe por la calle estrecha del casco antiguo | camiones estrechas | camionn estrexa | acceso difícil para vehículos grandes
Quiere las cartas del restaurante traducidas al alemán | restaurantes traducir | restaurnte traduzidas | menú en otro idioma
Se jubila en diciembre y el negocio pasa a su sobrina | jubilarse negocios | sobrinna diciembe | deja de trabajar por la edad
Devolvió los calendarios por una errata en la portada | calendario erratas | calendaros portadda | almanaques con un error tipográfico
Solicita descuento por volumen para el colegio | descuentos colegios | descuneto colejio | rebaja para una escuela
El banco rechazó el recibo por falta de fondos | rechazado recibos | rechaso fonddos | cuenta sin dinero
Prepara una exposición de pintura para el otoño | exposiciones pinturas | exposision pintuar | muestra de arte
Un incendio obligó a cerrar la fábrica dos semanas | incendios fabricas | insendio fabrika | fuego en la planta
Necesita etiquetas resistentes al frío para congelados | etiqueta congelado | etiqetas conjelados | pegatinas para bajas temperaturas
Recomendó nuestros servicios a varios vecinos | recomendar vecino | recomendoo vezinos | habla bien de nosotros
Se muda a una oficina más grande en las afueras | mudarse oficinas | ofisina afuerras | cambio de domicilio
El perro del almacén asusta a los repartidores | perros repartidor | repartidoes almasen | cuidado con el animal
Encargó carteles para la campaña electoral | cartel campañas | cartelles electorral | publicidad política
Exige que firmemos un acuerdo de confidencialidad | firmar acuerdos | confidensialidad acuerddo | contrato de secreto
Está de baja por una operación de rodilla | operaciones rodillas | operasion rodiya | ausente por motivos de salud
Vende vino y aceite en ferias de toda la región | vinos feria | aceyte ferrias | comerciante de productos gastronómicos
Los colores salieron apagados en los folletos | color folleto | foyetos apagadoss | impresión descolorida
Compara presupuestos con otra imprenta más barata | presupuesto imprentas | presupestos inprenta | mira ofertas de la competencia
"""

# Notes that no search is after are made from these, so that the right one has hundreds of rivals.
OTHER_NOTES = (
    (
        (
            "Sent",
            "Approved",
            "Asked about",
            "Collected",
            "Changed",
            "Is waiting for",
            "Signed for",
            "Queried",
        ),
        (
            "the flyers",
            "the quote",
            "the envelopes",
            "the proofs",
            "the statement",
            "the stickers",
            "the order",
        ),
        ("last week", "by post", "at the counter", "after a reminder", "without comment"),
    ),
    (
        ("Recogió", "Aprobó", "Preguntó por", "Espera", "Cambió", "Recibió", "Revisó", "Confirmó"),
        ("los sobres", "la factura", "las pruebas", "el pedido", "los sellos", "el albarán", "las carpetas"),
        ("la semana pasada", "por correo", "en el mostrador", "tras un aviso", "sin comentarios"),
    ),
)

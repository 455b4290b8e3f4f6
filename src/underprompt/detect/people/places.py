"""Whether a given name that is also a city or a region means the place. In doubt, it is a person."""

import re

from underprompt.detect.people.phrases import word_before
from underprompt.detect.people.words import word_set

# Some fifty usual given names are well-known places too. These are nearly always the place,
SELDOM_PEOPLE = word_set(
    "africa america cuba dominica faro florida francia libia montana montenegro nevada washington"
)
# and these nearly always a person, even in "orders from Gilbert".
_SELDOM_PLACES = word_set("""
    alain aurora cesar chad clare dominique gilbert kerry lorraine magdalena marino maurice mauricio modesto
    montserrat palmira sofia soledad tyrone vladimir
""")
# What only a place can follow: "flights to", "the population of".
_GEOGRAPHY = word_set("""
    flight flights train trains route routes distance weather population originally imports exports tourists
    residents city town state province county region university airport port branch warehouse north south
    vuelo vuelos tren trenes ruta rutas distancia poblacion natural soy vienen importaciones exportaciones
    turistas residentes vecino vecina ciudad provincia municipio universidad aeropuerto puerto sucursal sede
    delegacion almacen centro norte sur
""")
# What a business sends to a place,
_FREIGHT = word_set("shipments shipping shipped deliveries delivered parcels envios entregas paquetes")
# and what it counts by place. One order or one invoice is more likely a person's.
_FIGURES = _FREIGHT | word_set("""
    customers clients users people staff employees suppliers vendors members subscribers patients students
    guests visitors donors leads accounts signups stores shops offices hotels orders invoices bookings purchases
    transactions returns refunds tickets contracts products sales revenue profit margin figures totals
    forecast rate rates prices stock inventory headcount traffic
    clientes usuarios gente empleados proveedores distribuidores socios suscriptores pacientes alumnos huespedes
    tienda tiendas oficina oficinas hoteles pedidos facturas reservas compras transacciones devoluciones cobros
    contratos productos ventas facturacion ingresos beneficio margen cifras totales prevision precios
    tarifas existencias inventario
""")
_ORIGINS = word_set("from for of at de desde para")
# These may stand between the noun and its preposition: "tickets came from", "clientes nuevos de".
_is_link = re.compile(
    r"are|were|came|come|coming|sent|received|placed|son|(?:nuev|activ|net|enviad|recibid)[oa]s?|pendientes"
).fullmatch
_is_spoken_of = re.compile(r"'s |[^.?!\n\0]{0,60}?\b(?:s?he|her|him|his|ella)\b").match


def speaks_of_a_place(flat: str, start: int, end: int) -> bool:
    """As in "flights from Sydney" and "orders from Sydney", but not "a card from Sydney"."""
    preposition = word_before(flat, start)
    if preposition not in _ORIGINS and preposition not in ("to", "a"):
        return False
    noun = word_before(flat, at := start - len(preposition) - 1)
    while _is_link(noun):
        noun = word_before(flat, at := at - len(noun) - 1)
    if noun in _GEOGRAPHY:
        return not flat.startswith("'s ", end)
    is_counted = noun in (_FIGURES if preposition in _ORIGINS else _FREIGHT)
    return is_counted and flat[start:end].lower() not in _SELDOM_PLACES and not _is_spoken_of(flat, end)

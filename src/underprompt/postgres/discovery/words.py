"""What the names of tables and columns say, in English and Spanish.

The names of personal columns are `detect.kind_of_label`'s. These are the words particular to schemas.
"""

import re
from functools import lru_cache

from underprompt.core.normalise import fold

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_IRREGULAR = {"people": "person", "children": "child", "diagnoses": "diagnosi"}


def _stem(word: str) -> str:
    """One spelling for a word's singular and plural. It need not be a word."""
    word = _IRREGULAR.get(word, word)
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3:
        word = re.sub(r"(ie|y)$", "i", word) if word.endswith(("ie", "y")) else word.removesuffix("e")
    return word


@lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[str, ...]:
    """`invoiceLines2` gives the stems of `invoice` and `line`."""
    return tuple(map(_stem, re.findall(r"[^\W\d_]+", fold(_CAMEL_HUMP.sub("_", name)))))


def singular(name: str) -> str:
    """Good enough to read as a label: `phones`, `addresses`, `direcciones`."""
    return re.sub(r"(?i)(?<=ss)es$|(?<=ion)es$|(?<!s)s$", "", name)


class Words:
    """A set of words, and of two-word phrases written with `_`."""

    def __init__(self, listed: str) -> None:
        self._phrases = frozenset(map(words_of, listed.split()))

    def __or__(self, other: "Words") -> "Words":
        both = Words("")
        both._phrases = self._phrases | other._phrases
        return both

    def has(self, stem: str) -> bool:
        return (stem,) in self._phrases

    def within(self, name: str) -> bool:
        words = words_of(name)
        return any(words[at : at + size] in self._phrases for at in range(len(words)) for size in (1, 2))

    def ends(self, name: str) -> bool:
        words = words_of(name)
        return words[-1:] in self._phrases or words[-2:] in self._phrases

    def starts(self, name: str) -> bool:
        return words_of(name)[:1] in self._phrases

    def is_all_of(self, name: str) -> bool:
        return words_of(name) in self._phrases


PEOPLE = Words("""
    person user member customer client contact employee staff worker patient student teacher pupil guest
    lead prospect subscriber applicant candidate author actor owner manager driver passenger traveller
    traveler buyer seller supplier vendor donor volunteer doctor nurse physician therapist practitioner
    guardian child spouse dependent beneficiary resident landlord borrower attendee participant player
    coach instructor trainer technician agent rep representative salesperson recipient sender payer payee
    holder cardholder signer signatory assignee reporter reviewer approver requester composer writer
    director supervisor cashier courier visitor contractor freelancer invitee creator witness father mother
    next_of_kin kin profile admin lawyer partner party debtor creditor shareholder consultant
    persona usuario miembro cliente contacto empleado trabajador paciente alumno estudiante profesor
    huesped suscriptor candidato autor propietario gerente conductor pasajero viajero comprador vendedor
    proveedor donante voluntario medico enfermero tutor hijo conyuge beneficiario inquilino socio
    asistente participante jugador tecnico agente comercial representante destinatario remitente pagador
    titular firmante responsable solicitante encargado cajero repartidor visitante abogado perfil deudor
""")

# Their names are often people's, but are a catalogue's public face: scanned, and never `public`.
PERFORMERS = Words("artist band performer artista")

TENANTS = Words("""
    tenant organization organisation org company workspace account team business store shop clinic school
    merchant agency firm practice branch site
    empresa organizacion compania negocio tienda clinica colegio comercio sucursal cuenta despacho centro
""")

# Tables whose rows are the same for everyone, or are goods: their names are `public`.
GOODS = Words("""
    product sku variant genre category film movie track album song book language country city region state
    province currency brand plan type status unit tax rate colour color size method tier
    producto articulo genero categoria pelicula cancion libro idioma pais ciudad provincia municipio moneda
    divisa marca tipo estado unidad impuesto tarifa
""")

# Things that people name freely, so the name is a scanned label.
THINGS = Words("""
    project task tag label group department role playlist item line service course room warehouse location
    office event campaign document file folder template report board list channel stage pipeline deal
    ticket issue subscription feature setting discount coupon promotion menu venue hotel property
    proyecto tarea etiqueta grupo departamento rol linea servicio curso sala almacen oficina evento
    campana documento archivo plantilla informe
""")

OWN_NAME = Words("name display_name legal_name short_name sort_name nombre razon_social nombre_comercial")
HEADINGS = Words("name title label code sku slug symbol nombre titulo codigo simbolo")
CODES = Words("number code sku series status currency numero codigo serie folio estado moneda divisa")
PLACES = Words("""
    city town country state province region district county ciudad localidad poblacion municipio pais
    provincia comunidad
""")
# Short strings that describe a record, however much they look like a name.
LABELS = Words("""
    title job position company employer method terms source reason format model make level priority class
    currency timezone zone locale carrier bank industry sector kind
    titulo cargo puesto empresa metodo forma origen motivo modelo nivel prioridad banco zona
""")
PROSE = Words("""
    note description comment body message text content summary detail remark memo bio about feedback
    instructions transcript subject excerpt review answer question html markdown
    nota descripcion comentario observacion mensaje texto contenido resumen detalle asunto cuerpo
""")

# Personal, but of no kind that a policy has a default for.
_ALWAYS_SENSITIVE = {
    "pay": "salary wage payroll payslip compensation gross_pay net_pay base_pay pay_rate salario sueldo nomina",
    "health": """health medical diagnosis allergy allergies medication prescription symptom disability
        blood pregnant pregnancy disease illness sick clinical vaccination smoker bmi icd lab_result
        salud diagnostico alergia medicacion sintoma discapacidad sanguineo embarazo enfermedad
        historia_clinica historial_medico baja_medica""",
    "beliefs or identity": """religion ethnicity ethnic sexual_orientation political marital criminal
        biometric nationality citizenship pronoun birthplace birth_place
        etnia nacionalidad estado_civil antecedentes lugar_nacimiento""",
}
SENSITIVE_TABLES = {topic: Words(listed) for topic, listed in _ALWAYS_SENSITIVE.items()}
_SENSITIVE_AS_COLUMNS = {
    "coordinates": "latitude longitude lat lng lon gps coordinates coords geo geohash geolocation"
    " latitud longitud coordenadas",
    "photos": "photo avatar selfie headshot signature fingerprint foto fotografia firma huella",
    "gender": "gender sex sexo",
    "a user name or device": "username user_name nickname screen_name user_agent device_id imei mac_address"
    " twitter linkedin facebook instagram skype telegram github license_plate licence_plate"
    " nombre_usuario apodo",
}
SENSITIVE_COLUMNS = SENSITIVE_TABLES | {
    topic: Words(listed) for topic, listed in _SENSITIVE_AS_COLUMNS.items()
}
SENSITIVE_OF_PEOPLE = {
    "pay": Words("pay income bonus commission hourly rate earnings credit_score ingresos comision irpf"),
    "health": Words("weight height condition treatment insurance diet peso altura tratamiento mutua"),
    "beliefs or identity": Words("age race union salutation edad raza sindicato"),
    "photos": Words("picture image thumbnail imagen"),
    "gender": Words("genero"),
    "a user name or device": Words("login handle slug alias nick initials website url usuario matricula"),
}

AMOUNTS = Words("""
    amount total subtotal price cost fee balance tax vat discount revenue paid due refund charge budget
    credit debit deposit freight shipping tip gross net cents mrr sales
    importe precio coste costo saldo monto cuota iva impuesto descuento base_imponible pagado centimos
    centavos presupuesto
""")
NOT_AMOUNTS = Words("""
    id count quantity qty number percent percentage pct rate ratio days hours minutes seconds items units
    weight points pages score rating year month day bytes size type status version position stock
    cantidad numero porcentaje tipo tasa dias horas unidades peso puntos
""")
CENTS = Words("cents cent pence minor centimos centavos")
CURRENCIES = Words("currency currency_code currency_id currency_iso ccy moneda moneda_id divisa divisa_id")

DELETED = Words("deleted discarded removed trashed destroyed eliminado borrado eliminacion eliminada borrada")
DELETION_FILLERS = Words("at on is date time soft utc en el es esta fecha de")

# `updated_by` and `last_store_id` say where a row has been, not whose it is.
NOT_OWNERSHIP = Words("""
    updated modified edited deleted approved reviewed current default last previous preferred favorite
    favourite active selected modificado actualizado aprobado actual ultimo ultima preferido preferida
""")
BY_SOMEONE = Words("by por")

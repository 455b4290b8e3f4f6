"""The English and Spanish words particular to schemas. Names of personal values are `detect`'s."""

from underprompt.postgres.discovery.words import Words

PEOPLE = Words(
    """person user member customer client contact employee staff worker patient student teacher pupil guest
    lead prospect subscriber applicant candidate author actor owner manager driver passenger traveller
    traveler buyer seller supplier vendor donor volunteer doctor nurse physician therapist practitioner
    guardian child spouse dependent beneficiary resident landlord borrower attendee participant player
    coach instructor trainer technician agent rep representative salesperson recipient sender payer payee
    holder cardholder signer signatory assignee reporter reviewer approver requester composer writer
    director supervisor cashier courier visitor contractor freelancer invitee creator witness father mother
    kin profile admin lawyer partner party debtor creditor shareholder consultant renter consignee
    shopper purchaser caller guarantor cosigner counterparty remitter speaker host""",
    """persona usuario miembro cliente contacto empleado trabajador paciente alumno estudiante profesor
    huesped suscriptor candidato autor propietario gerente conductor pasajero viajero comprador vendedor
    proveedor donante voluntario medico enfermero tutor hijo conyuge beneficiario inquilino socio
    asistente participante jugador tecnico comercial representante destinatario remitente pagador
    titular firmante responsable solicitante encargado cajero repartidor visitante abogado perfil deudor""",
)
STAFF = Words("employee staff worker personnel", "empleado trabajador personal")
EMPLOYMENT = Words("contract employment position raise bonus", "contrato puesto")
TIME_SHEETS = Words("timesheet time_sheet timecard time_card rota", "fichaje jornada")
ABSENCES = Words("absence leave off", "ausencia baja")
FAMILY = Words("child kid dependent dependant spouse household mother father", "hijo conyuge madre padre")
PATIENTS = Words("patient pt inpatient outpatient", "paciente")
MEASUREMENTS = Words("measurement weigh_in checkup body_scan", "medicion pesaje")
# Each row describes a person, as their own row does.
VETTING = Words(
    "screening assessment intake questionnaire background_check reference_check credit_check demographic",
    "valoracion cuestionario",
)
PATIENT_NUMBERS = Words("mrn nhs_number nhs_no medical_record chart_number chart_no nhc num_historia")
# Their names are often people's, but are a catalogue's public face.
PERFORMERS = Words("artist band performer", "artista")
WORKS = Words("track song album book film movie", "cancion libro pelicula")
CREDITS = Words("composer lyricist author writer director artist performer", "compositor autor artista")
TENANTS = Words(
    """tenant organization organisation org company workspace account team business store shop clinic school
    merchant agency firm practice branch site""",
    "empresa organizacion compania negocio tienda clinica colegio comercio sucursal cuenta despacho centro academia",
)
# Goods and reference data, whose names are `public`.
GOODS = Words(
    """product sku variant genre category film movie track album song book language country city region state
    province currency brand plan type status unit tax rate colour color size method tier""",
    """producto articulo genero categoria pelicula cancion libro idioma pais ciudad provincia municipio moneda
    divisa marca tipo estado unidad impuesto tarifa forma_pago metodo""",
)
# Picked from a list, and often someone's name too: Mercedes, Amber.
TRAITS = Words(
    "product brand make model colour color genre category flavour flavor variety breed",
    "producto marca modelo categoria sabor variedad",
)
# Things that people name freely, so the name is a scanned label.
THINGS = Words(
    """project task tag label group department role playlist item line service course room warehouse location
    office event campaign document file folder template report board list channel stage pipeline deal
    opportunity ticket issue subscription feature setting discount coupon promotion menu venue hotel property
    segment milestone sprint attachment permission asset page post article collection""",
    """proyecto tarea etiqueta grupo departamento rol linea servicio curso sala almacen oficina evento
    campana documento archivo plantilla informe""",
)
# These copy a person's details, and are no person: "order 98" must work.
DOCUMENTS = Words(
    """order invoice quote estimate receipt payment transaction booking reservation appointment shipment
    delivery cart checkout contract review address""",
    "pedido factura presupuesto albaran recibo pago cobro reserva cita envio entrega contrato direccion",
)
LINES = Words("line item detail position", "linea detalle partida")

OWN_NAME = Words(
    "name display_name legal_name trading_name short_name sort_name nombre razon_social nombre_comercial"
)
# Tables such as `items` are goods when they have one of these.
STOCK = Words("sku ean upc gtin isbn barcode stock", "existencias codigo_barras")
HEADINGS = Words("title label code sku slug symbol", "titulo codigo simbolo")
CODES = Words(
    "number no code sku series status currency", "numero num cod codigo serie folio estado moneda divisa"
)
PLACES = Words(
    "city town country state province region district county municipality locality",
    "ciudad localidad poblacion municipio pais provincia comunidad",
)
BUSINESSES = Words("company employer brand carrier bank organization", "empresa marca banco")
# Short strings that describe a record.
LABELS = Words(
    """title job occupation profession position method terms source reason format model make level priority class
    timezone zone locale industry sector kind specialty speciality material""",
    "titulo profesion ocupacion cargo puesto forma origen motivo modelo nivel prioridad zona especialidad",
)
PROSE = Words(
    """note description comment body message text content summary detail remark memo bio about feedback
    instructions transcript subject excerpt narrative review answer question html markdown""",
    "nota descripcion comentario obs observacion mensaje texto contenido resumen detalle asunto cuerpo concepto",
)
# `email_status` and `tipo_telefono` are about a personal value, and hold none.
ABOUT = Words(
    "type kind status state count format provider brand template subject method source domain consent",
    "tipo estado formato",
)
# What a program derives from a secret, or keeps in its place.
SECRETS = Words(
    """password passwd secret salt digest encrypted ciphertext bidx credentials token_hash key_hash api_key
    session_key backup_codes recovery_codes verification_code reset_code access_code invite_code
    webhook_url totp pw pwd smtp_pass db_pass user_pass mfa_seed otp_seed security_answer hashed_key
    auth_header alarm_code door_code gate_code entry_code lock_code key_safe keysafe lockbox wifi_key codigo_acceso
    codigo_alarma codigo_puerta clave_acceso contrasena cifrado"""
)

# Personal, but of no kind that a policy has a default for.
PAY, HEALTH, IDENTITY = "pay", "health", "beliefs or identity"
PHOTOS, GENDER, HANDLES = "photos", "gender", "a user name, device or document"
SENSITIVE_TABLES = {
    PAY: Words(
        "salary wage payroll payslip compensation gross_pay net_pay base_pay", "salario sueldo nomina"
    ),
    HEALTH: Words(
        """health medical diagnosis allergy medication prescription symptom disability blood pregnant
        pregnancy disease illness sick clinical vaccination smoker dietary bmi icd lab_result vitals
        special_needs injury body_fat accident wheelchair intolerance""",
        """salud diagnostico alergia medicacion sintoma discapacidad sanguineo embarazo enfermedad fumador
        historia_clinica historial_medico historial_clinico baja_medica necesidades_especiales nee neae lesion
        accidente intolerancia minusvalia""",
    ),
    IDENTITY: Words(
        """religion ethnicity ethnic sexual_orientation political marital criminal biometric nationality
        citizenship pronoun birthplace birth_place place_birth immigration conviction ccj bankruptcy""",
        "etnia nacionalidad estado_civil antecedentes delito lugar_nacimiento",
    ),
}
SENSITIVE_COLUMNS = SENSITIVE_TABLES | {
    "coordinates": Words(
        "latitude longitude lat lng lon gps coordinates coords geo geohash geolocation easting northing w3w "
        "what3words plus_code uprn",
        "latitud longitud coordenadas catastral",
    ),
    PHOTOS: Words("photo avatar selfie headshot signature fingerprint", "foto fotografia huella"),
    GENDER: Words("gender sex", "sexo"),
    "a card's expiry": Words(
        "cc_exp cc_expiry card_exp card_expiry card_expiration exp_month exp_year", "caducidad_tarjeta"
    ),
    HANDLES: Words(
        """username user_name screen_name user_agent device_id imei mac_address twitter linkedin facebook
        instagram skype telegram github license_plate licence_plate car_plate number_plate vrm vin""",
        "nombre_usuario apodo bastidor",
    ),
}
# These are harmless of a parcel or a product.
SENSITIVE_OF_PEOPLE = {
    PAY: Words(
        """pay income bonus commission hourly rate earnings credit_score credit_rating credit_check debt pension overtime
        savings mortgage wealth net_worth total_assets gambling garnishment fico experian equifax transunion""",
        "ingresos comision irpf renta rendimiento patrimonio ahorros hipoteca",
    ),
    HEALTH: Words(
        """weight height condition treatment insurance diet dx rx drug medicine dose dosage bp pulse glucose
        heart_rate temperature systolic diastolic vaccine therapy hiv cancer mental cholesterol waist bpm mmhg mobility""",
        "peso altura tratamiento mutua farmaco medicamento dosis posologia tension vacuna terapia grasa tipo_menu",
    ),
    IDENTITY: Words(
        """age race union church salutation visa country_origin birth resident_status residency asylum prison parole
        probation offence offense felony veteran orientation""",
        "edad raza sindicato iglesia pais_origen nacimiento natal",
    ),
    PHOTOS: Words("picture image thumbnail", "imagen firma"),
    GENDER: Words("", "genero"),
    HANDLES: Words(
        "sort_code routing login handle slug alias nick initials website url document license licence",
        "usuario matricula documento licencia",
    ),
}

# What a business knows of an account, as against of the person who holds it.
ACCOUNT_FACTS = Words(
    """activebool inactive enabled verified confirmed validated approved locked blocked banned suspended frozen
    paused archived deleted hidden visible admin staff superuser owner manager can allow vip premium trial demo
    company business individual wholesale reseller taxable subscribed subscription unsubscribed opt optin newsletter
    marketing consent gdpr accept accepted waiver kyc notify notification reminder paperless contact call sms email
    mfa onboarded onboarding invited imported synced heard referral acquisition utm campaign channel lead lifecycle
    engagement nps csat cohort segment tier territory portfolio churn churned renew renewal cancelled canceled
    cancellation delinquent arrears overdue dunning balance bal limit discount spent spend revenue sales ltv clv mrr
    arr ytd budget owed outstanding deposit fee billing payout autopay price pricing loyalty reward order purchase
    visit attended attendance no_show checkin invoice booking shipping login sign attempt failed version sort
    priority quota seat employee contract tariff bundle usage storage tenure activation direct_debit promo coupon
    market platform retention satisfaction complaint refund recurring anonymous gift donation""",
    """inactivo habilitado verificado confirmado bloqueado archivado eliminado borrado autonomo particular mayorista
    iva recargo retencion cnae ruta suscrito suscripcion boletin publicidad consentimiento rgpd lopd acepta moroso
    saldo limite descuento dto gastado deuda cuota tarifa cobro facturacion pedido compra venta visita intento
    prioridad segmento canal captacion renovacion periodicidad modalidad turno fidelizacion""",
)
# What any business records of its own work: how much, how long, where, and through whom.
WORK = Words(
    """currency vat tax quantity qty uom duration dur minute min second sec hour hr night week month mth year yr
    room venue site warehouse slot seat capacity service product sku package course subject topic template provider
    supplier vendor carrier method direction stage step queue urgency warranty sla location sent delivered""",
    """moneda impuesto cantidad cant unidades duracion minuto hora noche semana mes ano anio ejercicio sala aula almacen
    plaza aforo servicio producto curso asignatura plantilla proveedor transportista metodo fase urgencia garantia
    enviado enviada entregado entregada cobrado cobrada""",
)
# As plain as the words beside them: `account_status` and `store_credit`, but `housing_status` and `universal_credit`.
VAGUE = Words(
    """active public private primary default pro hour test internal guest new exempt factor hold credit total value
    due paid point count num max min avg average position rank rating score term day percent pct frequency cycle
    schedule lang theme dept preference membership payment delivery support""",
    """activo activa baja principal exento regimen actividad credito riesgo pendiente punto orden plazo dia clase
    frecuencia pago""",
)
NEUTRAL = Words(
    """is has in on to by per cd flag name current last first next previous preferred prefer open closed remaining
    available lifetime monthly weekly month year late rent policy two risk""",
    "es tiene en nombre actual ultimo ultima preferido mensual",
)
# Where an account stands.
STAGES = Words(
    "active inactive pending complete completed draft trial trialing cancelled canceled suspended paid past_due",
    "activo activa inactivo pendiente completado anulado anulada pagado",
)
AMOUNTS = Words(
    """amount total subtotal price cost fee balance tax vat discount revenue paid due refund charge budget
    credit debit deposit freight shipping tip gross net cents mrr sales""",
    """importe precio coste costo saldo monto cuota iva impuesto descuento base_imponible pagado centimos
    centavos presupuesto bruto neto""",
)
# Money, whatever stands beside them.
PRICES = Words("amount amt price cost fee rent balance subtotal", "importe imp precio coste saldo monto")
CENTS = Words("cents cent pence minor", "centimos centavos")
CURRENCIES = Words("currency currency_code currency_id currency_iso ccy moneda moneda_id divisa divisa_id")
BY_SOMEONE = Words("by por")

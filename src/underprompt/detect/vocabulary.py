"""The English and Spanish words that say what a value is. Phrases are folded, and parted by commas."""

from underprompt.core.kinds import Kind


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in listing.split(","))


def _words(listing: str) -> frozenset[bytes]:
    return frozenset(listing.encode().split())


# Labels wherever they stand: as a key, a header or a column, or in prose.
LABELS = {
    Kind.NAME: _phrases(
        """first name, last name, middle name, full name, given name, family name, maiden name, legal name,
        birth name, preferred name, nickname, surname, forename, fname, lname, cardholder, card holder,
        account holder, name on card, next of kin, apellido, apellidos, ape, apes, nombre completo, nombre pila,
        primer nombre, segundo nombre, nombre apellidos, nombres, titular"""
    ),
    Kind.EMAIL: _phrases(
        "email, e mail, emails, mail, email address, mail address, correo, correo electronico"
    ),
    Kind.PHONE: _phrases(
        """phone, phones, telephone, tel, mobile, cell, cellphone, landline, fax, whats app, msisdn,
        contact number, telefono, telefonos, telf, tlf, tlfn, tlfno, tfno, tfn, movil, celular, cel,
        numero contacto, telefon, telefone"""
    ),
    Kind.ADDRESS: _phrases(
        """address, addr, street, postcode, post code, postal code, zip, zip code, house number,
        direccion, domicilio, calle, codigo postal, cod postal, cod post, cod pos, c postal"""
    ),
    Kind.IBAN: _phrases(
        """iban, bank account, bban, clabe, ccc, cuenta bancaria, cuenta corriente, numero cuenta,
        cuenta banco"""
    ),
    Kind.CARD: _phrases(
        """card, credit card, debit card, cc number, cc num, tarjeta, tarjeta credito,
        tarjeta debito"""
    ),
    Kind.NATIONAL_ID: _phrases(
        """ssn, social security, social insurance, national id, national identity, national identification,
        national insurance, national number, ni number, nino, nhs, pps, ppsn, id card, identity card, id document,
        identity document, identity number, id number, personal id, government id, tax id, taxpayer id, tax
        identification, tax number, itin, driver license, drivers license, driver s license, driver licence,
        drivers licence, driver s licence, driving licence, driving license, dni, nie, nif, nuss, naf, nss,
        seguridad social, seguro social, numero afiliacion, voter id, medicare, documento identidad, documento
        nacional identidad, identificacion fiscal, numero identificacion, cedula, carnet conducir, carne
        conducir, permiso conducir, licencia conducir, tarjeta sanitaria, tarjeta residencia, curp, rfc, rut,
        cuil, cpf, aadhaar, aadhar, pan card, codice fiscale, nir, insee, securite sociale, steuer id,
        steueridentifikationsnummer, personalausweis, bsn, pesel, personnummer, cnp, clave elector,
        credencial elector, numero soporte, carta d identita, carte d identite, dowod osobisty, cartao cidadao"""
    ),
    Kind.PASSPORT: _phrases("passport, passports, pasaporte, pasaportes, passeport, reisepass, passaporto"),
    Kind.BIRTH_DATE: _phrases(
        """dob, bday, date birth, birth date, birthday, born, fecha nacimiento, fecha nac, f nac, f nacimiento,
        nacimiento, cumpleanos, dateofbirth, fechadenacimiento, date naissance, data nascimento, data nascita,
        geburtsdatum, geboortedatum"""
    ),
    Kind.IP: _phrases(
        """ip, ipv4, ipv6, ip address, ip addr, ipv4 address, ipv6 address, remote addr,
        direccion ip"""
    ),
    Kind.SECRET: _phrases(
        """password, passwd, pwd, passphrase, passcode, smtp pass, db pass, user pass,
        password hash, password digest, secret, token,
        api key, access key, secret key, private key, signing key, encryption key, authorization, pin, cvv,
        cvc, otp, security code, contrasena, clave, clave acceso, clave api, clave secreta, clave privada,
        codigo seguridad, secreto"""
    ),
    Kind.COMPANY_TAX_ID: _phrases(
        """cif, vat number, vat no, vat id, ein, cnpj, siret, siren, company tax id, business tax id,
        employer identification, nif empresa"""
    ),
}

# Labels only in prose, where the value must have the right shape as well.
CUES = {
    Kind.PHONE: _phrases(
        """call, calls, called, calling, ring, dial, text, texts, sms, message, messages, voicemail, reach,
        reached, reachable, contact, contacted, answering, answer, hotline, helpline, ph, mob, my number,
        his number, her number, new number, llamar, llama, llame, llamen, llamad, llamo, llamada, llamadas,
        llamame, llameme, llamanos, llamenos, llamarme, llamarle, llamarla, llamarlo, llamarnos, contacto,
        contactar, contacte, contactarme, localizable, localizar, mensaje, mensajes, fijo, mi numero,
        su numero, bizum"""
    ),
    Kind.CARD: _phrases("cc, cards, tarjetas, visa, mastercard, amex, maestro, pan"),
    Kind.IBAN: _phrases("account number, account no, acct, cuenta"),
    Kind.NATIONAL_ID: _phrases("""ss, soc sec, identity, pan number, pan no, license number, license no,
    licence number, licence no,
        seg social, s s, afil, afiliacion, identidad, n documento, numero documento, n soporte, num soporte, c c, cni"""),
}

# A number straight after one of these belongs to the business.
BUSINESS = _phrases(
    """invoice, invoices, inv, order, orders, po, ref, reference, sku, ean, upc, gtin, isbn, product, item,
    part, serial, batch, lot, tracking, shipment, ticket, case, booking, transaction, receipt, quote,
    contract, policy, claim, build, total, amount,
    sum, balance, price, revenue, quantity, qty, timestamp, routing, vat, factura, facturas, fra, pedido,
    pedidos, albaran, referencia, producto, articulo, serie, lote, seguimiento, expediente, reserva,
    operacion, recibo, presupuesto, contrato, prestamo, loan, poliza, importe, saldo, precio, cantidad"""
)

# A dotted number after one of these is no IP address. They say nothing of any other number.
VERSIONS = _phrases("version, release, firmware, rv, v, section, clause, apartado")

# Words that join the parts of a label, and are left out of the phrases above.
JOINERS = _words("of de del y")

# Words that may stand between a label and its value, and change nothing.
FILLERS = _words(
    """number numbers no nos nr num n numero nro code codigo id is was are es era son the el la
    value type str string td th dd dt b strong span div p br"""
)

PEOPLE = _words(
    """customer client contact person employee patient guest owner holder member recipient sender buyer
    tenant applicant beneficiary spouse partner parent mother father child student passenger driver manager
    author payer payee signer signatory guarantor insured billing shipping cliente contacto persona
    empleado paciente huesped propietario titular socio destinatario remitente comprador inquilino
    solicitante beneficiario conyuge madre padre alumno pasajero conductor responsable autor firmante
    avalista asegurado trabajador tutor representante"""
)

# Words that may follow the label in a key: phone_home, address_line_2, teléfono del cliente.
QUALIFIERS = PEOPLE | _words(
    """number numbers no nr num n numero nro code codigo value line linea home work office business personal
    primary secondary main alt alternate other old new current full raw text list from to cc user e
    confirmation confirm casa trabajo oficina particular principal secundario alternativo fijo envio entrega
    facturacion fiscal postal completa completo usuario habitual actual nueva nuevo materno paterno name"""
)

# Words that, ahead of a label, make the key about something else: has_email, mac_address, tipo de tarjeta.
SPOILERS = _words(
    """has is show hide use uses allow send notify accepts require requires max min total count type by
    mac web url memory wallet page next continuation gift loyalty sim tipo tiene es acepta enviar lugar pais
    ciudad provincia place country city palabra palabras"""
)

import pytest

from underprompt.core.kinds import Kind
from underprompt.detect import kind_of_label

LABELS = {
    Kind.NAME: "firstName,LAST_NAME,Full name,customer_name,apellido1,Nombre y apellidos,"
    "nombre_del_cliente,surname",
    Kind.EMAIL: "email,E-mail,contactEmail,email_address,Correo electrónico,email_cliente,\ufeffEmail",
    Kind.PHONE: "teléfono,phone_home,phoneNumber,phonenumber,Tel.,móvil 2,Teléfono de contacto,WhatsApp",
    Kind.ADDRESS: "address_line_2,billingAddress,Dirección de envío,street_name,código postal,zip",
    Kind.IBAN: "IBAN,bank_account_number,Nº de cuenta,número de cuenta",
    Kind.CARD: "card_number,creditCard,tarjeta",
    Kind.NATIONAL_ID: "ssn,D.N.I.,DNI/NIE,nif,id_card,social_security_no,Nº Seguridad Social,"
    "driver's license",
    Kind.PASSPORT: "passport_no,PassportNumber,Nº pasaporte",
    Kind.BIRTH_DATE: "dob,date_of_birth,birthDate,Fecha de nacimiento,dateofbirth",
    Kind.IP: "ip,last_login_ip,IPAddress,IPv6,dirección IP",
    Kind.SECRET: "password,password_hash,apiKey,client_secret,access_token,contraseña",
    Kind.COMPANY_TAX_ID: "cif,vat_number,company_tax_id",
    None: "name,nombre,file_name,product_name,company_name,username,nombre_producto,email_verified,has_phone,"
    "email_subject,mac_address,card_type,tipo_tarjeta,place_of_birth,max_tokens,next_page_token,address_id,"
    "clave_producto,notes,total,,日本語",
}


@pytest.mark.parametrize("kind", LABELS)
def test_kind_of_label(kind):
    labels = LABELS[kind].split(",")
    assert {label: kind_of_label(label) for label in labels} == dict.fromkeys(labels, kind)

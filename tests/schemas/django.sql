-- A clinic's bookings and billing, as Django lays them out. Tenant: clinics_patient.clinic_id (1, 2).
-- Users join clinics through memberships, and user 3 works at both.
CREATE TABLE django_migrations (id bigserial PRIMARY KEY, app varchar(255) NOT NULL, name varchar(255) NOT NULL, applied timestamptz NOT NULL);
CREATE TABLE django_content_type (id serial PRIMARY KEY, app_label varchar(100) NOT NULL, model varchar(100) NOT NULL);
CREATE TABLE django_session (session_key varchar(40) PRIMARY KEY, session_data text NOT NULL, expire_date timestamptz NOT NULL);
CREATE TABLE auth_group (id serial PRIMARY KEY, name varchar(150) NOT NULL UNIQUE);
CREATE TABLE auth_user (
  id serial PRIMARY KEY, password varchar(128) NOT NULL, last_login timestamptz, is_superuser boolean NOT NULL,
  username varchar(150) NOT NULL UNIQUE, first_name varchar(150) NOT NULL, last_name varchar(150) NOT NULL,
  email varchar(254) NOT NULL, is_active boolean NOT NULL, date_joined timestamptz NOT NULL);
CREATE TABLE auth_user_groups (id bigserial PRIMARY KEY, user_id int NOT NULL REFERENCES auth_user, group_id int NOT NULL REFERENCES auth_group);
CREATE TABLE authtoken_token (key varchar(40) PRIMARY KEY, created timestamptz NOT NULL, user_id int NOT NULL UNIQUE REFERENCES auth_user);

CREATE TABLE geo_country (code varchar(2) PRIMARY KEY, name varchar(80) NOT NULL);
CREATE TABLE geo_address (
  id bigserial PRIMARY KEY, line1 varchar(200) NOT NULL, line2 varchar(200) NOT NULL, city varchar(80) NOT NULL,
  postcode varchar(12) NOT NULL, country_id varchar(2) NOT NULL REFERENCES geo_country, latitude float8, longitude float8);
CREATE TABLE clinics_clinic (id bigserial PRIMARY KEY, name varchar(120) NOT NULL, slug varchar(50) NOT NULL UNIQUE);
CREATE TABLE clinics_membership (
  id bigserial PRIMARY KEY, clinic_id bigint NOT NULL REFERENCES clinics_clinic, user_id int NOT NULL REFERENCES auth_user,
  role varchar(20) NOT NULL, UNIQUE (clinic_id, user_id));
CREATE TABLE accounts_profile (
  id bigserial PRIMARY KEY, user_id int NOT NULL UNIQUE REFERENCES auth_user, mobile varchar(20) NOT NULL,
  avatar varchar(100), hourly_rate numeric(8, 2), current_clinic_id bigint REFERENCES clinics_clinic);
CREATE TABLE accounts_notification (id bigserial PRIMARY KEY, user_id int NOT NULL REFERENCES auth_user, body text NOT NULL);
CREATE TABLE clinics_patient (
  id bigserial PRIMARY KEY, clinic_id bigint NOT NULL REFERENCES clinics_clinic, name varchar(200) NOT NULL,
  email varchar(254) NOT NULL, email_verified boolean NOT NULL, date_of_birth date, ssn varchar(11), gender varchar(1),
  allergies text NOT NULL, weight_kg numeric(5, 1), address_id bigint REFERENCES geo_address,
  extra jsonb NOT NULL, last_ip inet, is_deleted boolean NOT NULL DEFAULT false);
CREATE TABLE clinics_appointment (
  id bigserial PRIMARY KEY, patient_id bigint NOT NULL REFERENCES clinics_patient, doctor_id int NOT NULL REFERENCES auth_user,
  starts_at timestamptz NOT NULL, duration interval NOT NULL, status varchar(12) NOT NULL, notes text NOT NULL);
CREATE TABLE clinics_prescription (id bigserial PRIMARY KEY, patient_id bigint NOT NULL REFERENCES clinics_patient, drug varchar(80) NOT NULL);
CREATE TABLE billing_invoice (
  id bigserial PRIMARY KEY, number varchar(20) NOT NULL, patient_id bigint NOT NULL REFERENCES clinics_patient,
  created_by_id int NOT NULL REFERENCES auth_user, issued_on date NOT NULL, total numeric(10, 2) NOT NULL,
  total_currency varchar(3) NOT NULL, tax_rate numeric(4, 2) NOT NULL, pdf bytea);
CREATE TABLE billing_invoiceline (
  id bigserial PRIMARY KEY, invoice_id bigint NOT NULL REFERENCES billing_invoice, description varchar(200) NOT NULL,
  quantity int NOT NULL, unit_price numeric(10, 2) NOT NULL);
CREATE TABLE notes_note (
  id bigserial PRIMARY KEY, content_type_id int NOT NULL REFERENCES django_content_type, object_id int NOT NULL, text text NOT NULL);
COMMENT ON TABLE billing_invoice IS 'One bill to a patient.';
COMMENT ON COLUMN billing_invoice.total IS 'With tax, in "total_currency".';

INSERT INTO django_content_type VALUES (1, 'clinics', 'patient');
INSERT INTO auth_user VALUES
  (1, 'pbkdf2_sha256$600000$c2FsdDE$aGFzaDE=', now(), false, 'hokafor', 'Helen', 'Okafor', 'helen.okafor@example.com', true, now()),
  (2, 'pbkdf2_sha256$600000$c2FsdDI$aGFzaDI=', now(), false, 'tlindqvist', 'Tomas', 'Lindqvist', 'tomas.lindqvist@example.com', true, now()),
  (3, 'pbkdf2_sha256$600000$c2FsdDM$aGFzaDM=', NULL, false, 'praman', 'Priya', 'Raman', 'priya.raman@example.com', true, now());
INSERT INTO geo_country VALUES ('US', 'United States'), ('CA', 'Canada');
INSERT INTO geo_address VALUES
  (1, '418 Larkspur Lane', 'Apt 12', 'Austin', '73301-0441', 'US', 30.2672, -97.7431),
  (2, '77 Quillon Street', '', 'Dallas', '75201-2210', 'US', 32.7767, -96.797),
  (3, '9 Harrowgate Road', '', 'Toronto', 'M5V 2T6', 'CA', 43.6532, -79.3832);
INSERT INTO clinics_clinic VALUES (1, 'Northside Physio', 'northside'), (2, 'Harbour Dental', 'harbour');
INSERT INTO clinics_membership VALUES (1, 1, 1, 'owner'), (2, 2, 2, 'owner'), (3, 1, 3, 'doctor'), (4, 2, 3, 'doctor');
INSERT INTO accounts_profile VALUES (1, 1, '+1 512 555 0141', 'avatars/hokafor.png', 85, 1), (2, 3, '+1 416 555 0172', NULL, 92, 2);
INSERT INTO accounts_notification VALUES (1, 3, 'A booking at Harbour Dental was moved.');
INSERT INTO clinics_patient VALUES
  (1, 1, 'Walter Brandt', 'walter.brandt@example.org', true, '1961-04-09', '536-22-8147', 'M', 'penicillin', 81.5, 1,
   '{"language": "en", "emergency": {"name": "Greta Brandt", "phone": "+1 512 555 0118"}, "smoker": true}', '203.0.113.9', false),
  (2, 1, 'Noor Haddad', 'noor.haddad@example.org', false, '1988-11-23', '612-40-3391', 'F', '', 60, 2,
   '{"language": "en", "emergency": {"name": "Samir Haddad", "phone": "+1 214 555 0163"}}', NULL, false),
  (3, 2, 'Celine Marchetti', 'celine.marchetti@example.org', true, '1975-02-14', NULL, 'F', 'latex', NULL, 3, '{"language": "fr"}', NULL, false),
  (4, 1, 'Oscar Whitlow', 'oscar.whitlow@example.org', true, NULL, NULL, NULL, '', NULL, NULL, '{}', NULL, true);
INSERT INTO clinics_appointment VALUES
  (1, 1, 3, '2025-03-03 09:00+00', '30 minutes', 'done', 'Knee is better.'),
  (2, 3, 3, '2025-03-04 10:00+00', '1 hour', 'booked', '');
INSERT INTO clinics_prescription VALUES (1, 1, 'naproxen');
INSERT INTO billing_invoice VALUES
  (1, 'N-2025-001', 1, 3, '2025-03-03', 120, 'USD', 0.08, NULL), (2, 'N-2025-002', 2, 1, '2025-04-10', 80, 'USD', 0.08, NULL),
  (3, 'N-2025-003', 2, 1, '2025-04-22', 50, 'CAD', 0.08, NULL), (4, 'H-2025-001', 3, 3, '2025-03-04', 300, 'CAD', 0.13, NULL);
INSERT INTO billing_invoiceline VALUES (1, 1, 'Session', 2, 60), (2, 2, 'Session', 1, 80), (3, 3, 'Brace', 1, 50), (4, 4, 'Crown', 1, 300);
INSERT INTO notes_note VALUES (1, 1, 1, 'Prefers mornings.');

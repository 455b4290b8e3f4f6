-- No foreign keys, so that a row can point at a missing one or into another tenant.
CREATE TABLE agent (id int PRIMARY KEY, org_id int NOT NULL, full_name text, team text);
CREATE TABLE customer (
  id int PRIMARY KEY, org_id int NOT NULL, agent_id int, owner_user text,
  first_name text, last_name text, email text, phone text, iban text, card text, birth_date date, password text,
  city text, tag text, credit numeric, notes text, profile jsonb, deleted_at date
);
CREATE TABLE invoice (
  id int PRIMARY KEY, org_id int NOT NULL, customer_id int,
  status text, issued_at timestamptz, currency text, total numeric, notes text, deleted_at date
);
CREATE TABLE line (id int PRIMARY KEY, invoice_id int NOT NULL, quantity int);
CREATE TABLE expense (id int PRIMARY KEY, org_id int NOT NULL, amount numeric, notes text);
CREATE TABLE subscriber (email text, org_id int NOT NULL, position int);
CREATE TABLE visit (customer_id int NOT NULL, ip text, position int);

-- A shop platform, as Rails lays it out: few constraints, cents, soft deletes. Tenant: customers.account_id (1, 2).
CREATE TABLE schema_migrations (version varchar PRIMARY KEY);
CREATE TABLE ar_internal_metadata (key varchar PRIMARY KEY, value varchar);
CREATE TABLE active_storage_blobs (id bigserial PRIMARY KEY, key varchar NOT NULL, filename varchar NOT NULL);
CREATE TABLE versions (id bigserial PRIMARY KEY, item_type varchar NOT NULL, item_id bigint NOT NULL, whodunnit varchar, object text);
CREATE TABLE plans (id bigserial PRIMARY KEY, name varchar NOT NULL, price_cents int NOT NULL);
CREATE TABLE accounts (id bigserial PRIMARY KEY, name varchar NOT NULL, plan_id bigint, stripe_customer_id varchar, webhook_secret varchar);
CREATE TABLE users (
  id bigserial PRIMARY KEY, account_id bigint NOT NULL REFERENCES accounts, name varchar, email varchar NOT NULL,
  encrypted_password varchar NOT NULL, reset_password_token varchar, reset_password_sent_at timestamp(6),
  sign_in_count int NOT NULL DEFAULT 0, current_sign_in_ip inet, otp_backup_codes varchar[], salary_cents int);
CREATE TABLE sessions (id bigserial PRIMARY KEY, user_id bigint NOT NULL REFERENCES users, ip_address varchar, user_agent varchar);
CREATE TABLE customers (
  id bigserial PRIMARY KEY, account_id bigint NOT NULL, first_name varchar, last_name varchar, email varchar,
  phone_e164 varchar, tags varchar[] NOT NULL DEFAULT '{}', other_emails varchar[], info varchar, d1 date,
  created_at timestamp(6) NOT NULL, deleted_at timestamp(6));
CREATE TABLE products (id bigserial PRIMARY KEY, account_id bigint NOT NULL, name varchar NOT NULL, sku varchar NOT NULL, weight numeric, search tsvector);
CREATE TABLE orders (
  id bigserial PRIMARY KEY, account_id bigint NOT NULL, customer_id bigint NOT NULL, user_id bigint, status varchar NOT NULL,
  total_cents int NOT NULL, currency varchar NOT NULL, ship_name varchar, ship_address varchar, ship_city varchar,
  ref varchar, misc varchar, note text, created_at timestamp(6) NOT NULL, deleted_at timestamp(6));
CREATE TABLE line_items (
  id bigserial PRIMARY KEY, account_id bigint NOT NULL, order_id bigint NOT NULL, product_id bigint NOT NULL,
  quantity int NOT NULL, price_cents int NOT NULL);
CREATE TABLE shipments (id bigserial PRIMARY KEY, order_id bigint NOT NULL, product_id bigint, tracking_number varchar, received varchar);
CREATE TABLE comments (
  id bigserial PRIMARY KEY, user_id bigint NOT NULL, commentable_type varchar NOT NULL, commentable_id bigint NOT NULL, body text);
CREATE TABLE settings (id bigserial PRIMARY KEY, account_id bigint NOT NULL, key varchar NOT NULL, value varchar);
CREATE TABLE customers_products (customer_id bigint NOT NULL, product_id bigint NOT NULL);

INSERT INTO plans VALUES (1, 'Starter', 900), (2, 'Growth', 4900);
INSERT INTO accounts VALUES (1, 'Fern & Fig', 1, 'cus_Q1w2E3r4T5', 'whsec_8c1f0a7d2b'), (2, 'Copper Kettle', 2, NULL, NULL);
INSERT INTO users VALUES
  (1, 1, 'Imogen Thackeray', 'imogen@example.com', '$2a$12$Zk3v1cQm8yT0pLw9sXr2Ue', 'r3s3tT0k3nAbC', NULL, 4, '198.51.100.7', '{a1b2c3d4}', 5200000),
  (2, 2, 'Rafael Quintero', 'rafael@example.com', '$2a$12$Hn6b4dRs1uW7oKj5aYt3Ve', NULL, NULL, 1, NULL, NULL, 4800000);
INSERT INTO customers VALUES
  (1, 1, 'Maeve', 'Gallagher', 'maeve.gallagher@example.org', '+442079460101', '{vip}', '{maeve@example.net}', 'm.gallagher@example.net', '1979-05-02', '2024-01-05 10:12', NULL),
  (2, 1, 'Dmitri', 'Volkonsky', 'dmitri.volkonsky@example.org', '+442079460102', '{}', NULL, 'dmitri.v@example.net', '1990-09-17', '2024-02-11 08:30', NULL),
  (3, 2, 'Yuki', 'Tanabe', 'yuki.tanabe@example.org', '+442079460103', '{trade,vip}', NULL, NULL, '1985-12-30', '2024-03-20 17:45', NULL),
  (4, 1, 'Bertram', 'Oakeshott', 'bertram@example.org', NULL, '{}', NULL, NULL, NULL, '2024-03-21 09:00', '2024-06-01 12:00');
INSERT INTO products VALUES (1, 1, 'Linen Apron', 'AP-01', 0.3, NULL), (2, 1, 'Oak Board', 'BD-02', 1.2, NULL), (3, 2, 'Green Tea', 'TE-01', 0.1, NULL);
INSERT INTO orders VALUES
  (1, 1, 1, 1, 'paid', 5400, 'GBP', 'Maeve Gallagher', '14 Pellow Crescent', 'Bristol', 'web', 'Maeve Gallagher', 'Leave it with the neighbour.', '2025-01-31 23:30', NULL),
  (2, 1, 2, NULL, 'paid', 3000, 'EUR', 'Dmitri Volkonsky', '3 Tansy Wharf', 'Leeds', 'shop', 'Dmitri Volkonsky', NULL, '2025-02-14 12:05', NULL),
  (3, 1, 1, 1, 'open', 2400, 'GBP', 'Maeve Gallagher', '14 Pellow Crescent', 'Bristol', 'web', NULL, NULL, '2025-03-01 09:41', '2025-03-02 10:00'),
  (4, 2, 3, 2, 'paid', 1500, 'GBP', 'Yuki Tanabe', '88 Marram Way', 'York', 'web', 'Yuki Tanabe', NULL, '2025-02-02 15:20', NULL);
INSERT INTO line_items VALUES (1, 1, 1, 1, 1, 2400), (2, 1, 1, 2, 1, 3000), (3, 1, 2, 2, 1, 3000), (4, 1, 3, 1, 1, 2400), (5, 2, 4, 3, 3, 500);
-- shipments.product_id is the carrier's own product, and matches none of ours.
INSERT INTO shipments VALUES (1, 1, 7001, 'RM-48213', 'Fenwick Adeyemi'), (2, 2, 7001, 'RM-48977', 'Zofia Przybylska'), (3, 4, 7040, 'RM-50114', NULL);
INSERT INTO comments VALUES (1, 1, 'Order', 1, 'Maeve Gallagher rang about the gift wrap.'), (2, 2, 'Customer', 3, 'Trade terms agreed.');
INSERT INTO settings VALUES (1, 1, 'theme', 'dark'), (2, 1, 'smtp_password', 'correct-horse-staple');
INSERT INTO customers_products VALUES (1, 2), (3, 3);

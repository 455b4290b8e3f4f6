-- Keys of every sort, rows that point out of their tenant, and moments around changes of the clock.
SELECT setseed(0.25);
CREATE FUNCTION pg_temp.pick(VARIADIC choices text[]) RETURNS text
RETURN choices[1 + floor(random() * cardinality(choices))];
CREATE FUNCTION pg_temp.moment() RETURNS timestamptz
RETURN pg_temp.pick('2023-12-31 23:00Z', '2024-03-31 00:00Z', '2024-06-30 22:00Z', '2024-10-27 00:00Z', '2024-04-07 03:00Z', NULL)::timestamptz
  + (floor(random() * 17) - 8) * interval '30 minutes';

CREATE TABLE region (code text PRIMARY KEY, name text);
INSERT INTO region VALUES ('N', 'North'), ('S', 'South'), ('x''y', NULL);

-- `tag_seen` is what the model should see of `tag`.
CREATE TABLE customer AS
SELECT md5(n::text)::uuid AS id, 1 + (n % 4 = 0)::int AS org, pg_temp.pick('ana', 'ana', 'luis') AS owner,
  pg_temp.pick('N', 'S', 'x''y', NULL) AS region_code, pg_temp.pick('Vigo', 'Leeds', '50%_\', '', NULL) AS city,
  pg_temp.pick('vip', 'new', 'via ES91 2100 0418 4502 0005 1332', 'via DE89 3704 0044 0532 0130 00', 'ip 203.0.113.7', 'ip 198.51.100.9', NULL) AS tag,
  pg_temp.pick('t', 'f', NULL)::boolean AS "Active", pg_temp.pick('0.1', '2.5', '-1', NULL)::real AS score,
  pg_temp.pick('{"plan": "gold", "seats": 3}', '{"plan": 7, "seats": "many"}', '{"seats": 12}', '[]', NULL)::jsonb AS profile,
  n % 9 = 0 AS deleted
FROM generate_series(1, 24) n;
ALTER TABLE customer ADD PRIMARY KEY (id), ADD tag_seen text;
UPDATE customer SET tag_seen = CASE WHEN tag LIKE 'via ES%' THEN 'via ****1332' WHEN tag LIKE 'via DE%' THEN 'via ****3000'
  WHEN tag LIKE 'ip %' THEN 'ip [IP address]' ELSE tag END;

CREATE TABLE invoice AS
SELECT 2023 + n % 2 AS year, n / 2 AS number, 1 + (n % 5 = 0)::int AS org,
  CASE WHEN n % 11 > 0 THEN md5((1 + floor(random() * 24))::text)::uuid END AS customer_id,
  pg_temp.pick('paid', 'sent', NULL) AS status, pg_temp.pick('EUR', 'EUR', 'GBP') AS currency,
  pg_temp.pick('0', '1050', '250', '-300', '99999', NULL)::int AS cents, pg_temp.moment()::date AS due,
  pg_temp.moment() AS sent_at, pg_temp.moment() AT TIME ZONE 'UTC' AS made_at, pg_temp.moment() AT TIME ZONE 'UTC' AS local_at,
  n % 13 = 0 AS deleted
FROM generate_series(1, 80) n;
ALTER TABLE invoice ADD PRIMARY KEY (year, number);

CREATE TABLE line AS
SELECT n AS id, 2023 + n % 2 AS year, 1 + floor(random() * 39)::int AS number, floor(random() * 4)::int AS quantity
FROM generate_series(1, 100) n;
ALTER TABLE line ADD PRIMARY KEY (id), ALTER quantity SET NOT NULL;

CREATE TABLE event AS
SELECT md5((1 + floor(random() * 24))::text)::uuid AS customer_id, pg_temp.pick('call', 'mail') AS sort, floor(random() * 3)::int AS minutes
FROM generate_series(1, 40);

-- A Spanish invoicing system in several schemas: composite keys, domains, partitions, views.
-- Tenant: ventas.clientes.id_empresa (1, 2).
CREATE SCHEMA ventas;
CREATE SCHEMA rrhh;
CREATE SCHEMA archivo;
CREATE DOMAIN correo AS text CHECK (VALUE LIKE '%@%');
CREATE DOMAIN euros AS numeric(12, 2);
CREATE TYPE estado_factura AS ENUM ('borrador', 'emitida', 'cobrada');
CREATE TABLE empresas (id int PRIMARY KEY, razon_social text NOT NULL, cif text NOT NULL);
CREATE TABLE provincias (codigo char(2) PRIMARY KEY, nombre text NOT NULL);
CREATE TABLE tipos_cliente (id int PRIMARY KEY, nombre text NOT NULL);
CREATE TABLE ventas.clientes (
  id_empresa int REFERENCES empresas, id int, nombre text NOT NULL, apellidos text NOT NULL, dni text, "Teléfono" bigint,
  avisos correo, "dirección" text, cp char(5), poblacion text, id_provincia char(2) REFERENCES provincias,
  id_tipo int REFERENCES tipos_cliente, cuenta text, fecha_nacimiento date, observaciones text,
  eliminado boolean NOT NULL DEFAULT false, PRIMARY KEY (id_empresa, id));
CREATE TABLE ventas.contactos_empresa (id int PRIMARY KEY, id_empresa int NOT NULL REFERENCES empresas, nombre text NOT NULL, cargo text);
CREATE TABLE ventas.facturas (
  id_empresa int, numero int, id_cliente int NOT NULL, fecha date NOT NULL, estado estado_factura NOT NULL,
  base_imponible euros NOT NULL, porcentaje_iva numeric(4, 2) NOT NULL, total euros NOT NULL, moneda char(3) NOT NULL,
  nombre_cliente text, notas_cliente text, "n.pedido" text,
  PRIMARY KEY (id_empresa, numero), FOREIGN KEY (id_empresa, id_cliente) REFERENCES ventas.clientes);
CREATE TABLE ventas.lineas_factura (
  id_empresa int NOT NULL, numero_factura int NOT NULL, posicion int NOT NULL, concepto text, cantidad numeric NOT NULL,
  precio euros NOT NULL, UNIQUE (id_empresa, numero_factura, posicion),
  FOREIGN KEY (id_empresa, numero_factura) REFERENCES ventas.facturas);
CREATE TABLE rrhh.empleados (
  nif text PRIMARY KEY, id_empresa int NOT NULL REFERENCES empresas, nombre text NOT NULL, sueldo euros, foto bytea,
  "contraseña" text, fecha_alta date NOT NULL, ubicacion point);
CREATE TABLE rrhh.nominas (id int PRIMARY KEY, nif_empleado text NOT NULL REFERENCES rrhh.empleados, importe euros NOT NULL);
CREATE TABLE ventas.cobros (nif_empleado text NOT NULL, fecha date NOT NULL, importe money NOT NULL, tarjeta text) PARTITION BY RANGE (fecha);
CREATE TABLE ventas.cobros_2024 PARTITION OF ventas.cobros FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE ventas.cobros_2025 PARTITION OF ventas.cobros FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
ALTER TABLE ventas.cobros_2024 ADD FOREIGN KEY (nif_empleado) REFERENCES rrhh.empleados;
ALTER TABLE ventas.cobros_2025 ADD FOREIGN KEY (nif_empleado) REFERENCES rrhh.empleados;
CREATE TABLE archivo.facturas (id int PRIMARY KEY, id_empresa int REFERENCES empresas, total euros NOT NULL);
CREATE VIEW ventas.resumen_mensual AS
  SELECT id_empresa, date_trunc('month', fecha)::date AS mes, moneda, sum(total) AS total FROM ventas.facturas GROUP BY 1, 2, 3;
CREATE VIEW rrhh.plantilla AS SELECT id_empresa, fecha_alta, sueldo * 14 AS anual, upper(nombre) AS quien FROM rrhh.empleados;
CREATE VIEW ventas.ventas_globales AS SELECT moneda, sum(total) AS total FROM ventas.facturas GROUP BY 1;
CREATE MATERIALIZED VIEW ventas.pendiente AS SELECT id_empresa, total FROM ventas.facturas WITH NO DATA;

INSERT INTO empresas VALUES (1, 'Talleres del Ebro SL', 'B50123456'), (2, 'Viveros Levante SA', 'A46654321');
INSERT INTO provincias VALUES ('50', 'Zaragoza'), ('46', 'Valencia');
INSERT INTO tipos_cliente VALUES (1, 'Particular'), (2, 'Profesional');
INSERT INTO ventas.clientes VALUES
  (1, 1, 'Begoña', 'Urrutia Salcedo', '12345678Z', 612345601, 'begona.urrutia@example.org', 'Calle del Tejar 14, 2º B', '50004', 'Zaragoza', '50', 1,
   'ES9121000418450200051332', '1972-06-18', 'Prefiere que la llamen por la tarde.', false),
  (1, 2, 'Íñigo', 'Carrascosa Peña', '87654321X', 612345602, 'inigo.carrascosa@example.org', 'Avenida de los Olmos 3', '50012', 'Utebo', '50', 2,
   'ES7921000813610123456789', NULL, NULL, false),
  (2, 1, 'Amparo', 'Belenguer Roig', 'X1234567L', 612345603, 'amparo.belenguer@example.org', 'Plaza del Molino 7', '46001', 'Valencia', '46', 1, NULL, NULL, NULL, false);
INSERT INTO ventas.contactos_empresa VALUES (1, 1, 'Fermín Lacasa', 'Jefe de Compras');
INSERT INTO ventas.facturas VALUES
  (1, 98, 1, '2025-01-15', 'cobrada', 100, 21, 121, 'EUR', 'Begoña Urrutia Salcedo', 'Entregar antes del viernes.', 'P-17'),
  (1, 99, 2, '2025-02-03', 'emitida', 200, 21, 242, 'EUR', 'Íñigo Carrascosa Peña', NULL, NULL),
  (2, 98, 1, '2025-01-20', 'emitida', 50, 10, 55, 'EUR', 'Amparo Belenguer Roig', NULL, NULL);
INSERT INTO ventas.lineas_factura VALUES (1, 98, 1, 'Cambio de aceite', 1, 100), (1, 99, 1, 'Neumáticos', 2, 100), (2, 98, 1, 'Olivo', 1, 50);
INSERT INTO rrhh.empleados VALUES
  ('11111111H', 1, 'Gorka Mendizábal', 2100, NULL, '$2b$12$Qw8e7r6t5y4u3i2o1pAsDf', '2001-09-01', '(41.65,-0.88)'),
  ('22222222J', 2, 'Remedios Alcaraz', 1900, NULL, NULL, '2003-03-15', NULL);
INSERT INTO rrhh.nominas VALUES (1, '11111111H', 2100);
INSERT INTO ventas.cobros VALUES ('11111111H', '2024-12-30', 60, '4111111111111111'), ('11111111H', '2025-01-16', 121, NULL), ('22222222J', '2025-01-21', 55, NULL);
INSERT INTO archivo.facturas VALUES (1, 1, 10), (2, NULL, 20);

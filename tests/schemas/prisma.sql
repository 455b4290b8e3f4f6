-- A sales tool, as Prisma lays it out: mixed case, text and UUID keys, enums.
-- Tenant: Workspace.id (ckw1north, ckw2south).
CREATE TYPE "Stage" AS ENUM ('OPEN', 'WON', 'LOST');
CREATE TYPE "Role" AS ENUM ('ADMIN', 'MEMBER');
CREATE TABLE "_prisma_migrations" (id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL);
CREATE TABLE "Workspace" (id text PRIMARY KEY, name text NOT NULL, "createdAt" timestamp(3) NOT NULL DEFAULT '2024-01-01 09:30');
CREATE TABLE "User" (
  id text PRIMARY KEY, name text, email text NOT NULL UNIQUE, "emailVerified" timestamp(3), image text,
  "passwordHash" text, "defaultWorkspaceId" text REFERENCES "Workspace");
CREATE TABLE "Account" (
  id text PRIMARY KEY, "userId" text NOT NULL REFERENCES "User", provider text NOT NULL, "providerAccountId" text NOT NULL, access_token text);
CREATE TABLE "Session" (id text PRIMARY KEY, "sessionToken" text NOT NULL, "userId" text NOT NULL REFERENCES "User", expires timestamp(3) NOT NULL);
CREATE TABLE "VerificationToken" (identifier text NOT NULL, token text NOT NULL UNIQUE, expires timestamp(3) NOT NULL);
CREATE TABLE "Membership" (
  "workspaceId" text REFERENCES "Workspace", "userId" text REFERENCES "User", role "Role" NOT NULL, PRIMARY KEY ("workspaceId", "userId"));
CREATE TABLE "Contact" (
  id uuid PRIMARY KEY, "workspaceId" text NOT NULL REFERENCES "Workspace", "fullName" text NOT NULL, "phoneNumbers" text[],
  "jobTitle" text, profile jsonb, "deletedAt" timestamp(3));
CREATE TABLE "Order" (
  id serial PRIMARY KEY, "contactId" uuid NOT NULL REFERENCES "Contact", "ownerId" text REFERENCES "User",
  "billToId" uuid REFERENCES "Contact", stage "Stage" NOT NULL, "pastStages" "Stage"[], "group" text, "amountCents" int NOT NULL,
  "currencyCode" text NOT NULL, "closeDate" timestamp(3), "createdAt" timestamp(3) NOT NULL, metadata jsonb);
CREATE TABLE "Tag" (id serial PRIMARY KEY, "workspaceId" text NOT NULL REFERENCES "Workspace", name text NOT NULL);
CREATE TABLE "_ContactToTag" ("A" uuid NOT NULL REFERENCES "Contact", "B" int NOT NULL REFERENCES "Tag");
CREATE UNIQUE INDEX "_ContactToTag_AB_unique" ON "_ContactToTag" ("A", "B");
CREATE TABLE "Invite" (email text PRIMARY KEY, "workspaceId" text NOT NULL REFERENCES "Workspace", token text NOT NULL);
CREATE TABLE "Booking" (id serial PRIMARY KEY, "workspaceId" text NOT NULL REFERENCES "Workspace", name text, "bookedBy" text, description text);

INSERT INTO "Workspace" (id, name) VALUES ('ckw1north', 'North Sales'), ('ckw2south', 'South Sales');
INSERT INTO "User" VALUES
  ('cku1', 'Adaeze Nwosu', 'adaeze@example.com', NULL, 'https://cdn.example.com/u/adaeze.png', '$argon2id$v=19$m=65536$c2FsdA$aGFzaA', 'ckw1north'),
  ('cku2', 'Lars Eikeland', 'lars@example.com', NULL, NULL, NULL, 'ckw1north');
INSERT INTO "Membership" VALUES ('ckw1north', 'cku1', 'ADMIN'), ('ckw1north', 'cku2', 'MEMBER'), ('ckw2south', 'cku2', 'ADMIN');
INSERT INTO "Contact" VALUES
  ('0b9d6c1e-5a57-4a0e-9d53-000000000001', 'ckw1north', 'Philippa Rourke', '{"+1 202 555 0134"}', 'Head Buyer',
   '{"tier": "gold", "phone": "+1 202 555 0177", "home": {"street": "52 Alder Close", "city": "Salem"}, "alt": "pip@example.net", "salary": 91000}', NULL),
  ('0b9d6c1e-5a57-4a0e-9d53-000000000002', 'ckw1north', 'Hamid Farrokhzad', '{}', 'Finance Director',
   '{"tier": "silver", "alt": "hamid.f@example.net", "children": [{"name": "Darya Farrokhzad"}]}', NULL),
  ('0b9d6c1e-5a57-4a0e-9d53-000000000003', 'ckw2south', 'Ingrid Solheim', NULL, NULL, NULL, NULL);
INSERT INTO "Order" VALUES
  (1, '0b9d6c1e-5a57-4a0e-9d53-000000000001', 'cku2', NULL, 'WON', '{OPEN}', 'retail', 125000, 'USD', '2025-02-01', '2025-01-10 14:03', NULL),
  (2, '0b9d6c1e-5a57-4a0e-9d53-000000000002', NULL, '0b9d6c1e-5a57-4a0e-9d53-000000000001', 'OPEN', NULL, 'retail', 40000, 'EUR', NULL, '2025-02-18 09:15', NULL),
  (3, '0b9d6c1e-5a57-4a0e-9d53-000000000003', 'cku2', NULL, 'LOST', NULL, 'trade', 9900, 'USD', '2025-03-01', '2025-02-20 16:40', NULL);
INSERT INTO "Tag" VALUES (1, 'ckw1north', 'renewal'), (2, 'ckw2south', 'cold');
INSERT INTO "_ContactToTag" VALUES ('0b9d6c1e-5a57-4a0e-9d53-000000000001', 1);
INSERT INTO "Invite" VALUES ('newcomer@example.com', 'ckw1north', 'inv_7f3a9c2e1b');

CREATE TABLE events (
  stream text, version int, type text NOT NULL, data jsonb NOT NULL, at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (stream, version)
);
CREATE TABLE checkouts (
  id uuid PRIMARY KEY, store_id int NOT NULL, key text NOT NULL, request jsonb NOT NULL, status text NOT NULL, reply jsonb,
  UNIQUE (store_id, key)
);
CREATE TABLE payments (
  id uuid PRIMARY KEY, store_id int NOT NULL, amount bigint NOT NULL, currency text NOT NULL, status text NOT NULL
);
CREATE TABLE gift_accounts (id int PRIMARY KEY, available bigint NOT NULL CHECK (available >= 0)) WITH (fillfactor = 80);
CREATE TABLE card_accounts (LIKE gift_accounts INCLUDING ALL) WITH (fillfactor = 80);
CREATE TABLE gift_holds (id uuid PRIMARY KEY, account_id int NOT NULL, amount bigint NOT NULL, status text NOT NULL);
CREATE TABLE card_holds (LIKE gift_holds INCLUDING ALL);
CREATE TABLE entries (id text PRIMARY KEY, currency text NOT NULL, at timestamptz NOT NULL DEFAULT now());
CREATE TABLE postings (entry_id text, line int, account text NOT NULL, amount bigint NOT NULL, PRIMARY KEY (entry_id, line));

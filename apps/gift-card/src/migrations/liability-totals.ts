import { fillPages, sqlMigration } from '@holdfast/event-store';

const totalsOf = (activity: string) => `
  INSERT INTO gift_totals AS t (store_id, day, funding, type, lane, amount)
  SELECT store_id, date_trunc('day', time, 'UTC'), funding, type, extract(milliseconds FROM time)::int % 4, sum(amount)
  FROM ${activity} GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
  ON CONFLICT (store_id, day, funding, type, lane) DO UPDATE SET amount = t.amount + EXCLUDED.amount`;

// Triggers keep the totals, and not a projection, so that they are right while replicas of two releases write side by side.
// A commit's rows share their time and so their lane. Replicas that commit at once thus seldom want the same row.
export const LiabilityTotals = sqlMigration(
  'LiabilityTotals1800000000200',
  fillPages('gift_holds'),
  'DROP INDEX gift_activity_store_id_time_amount_type_funding_idx',
  'CREATE INDEX ON gift_activity USING brin (time) WITH (pages_per_range = 16, autosummarize = on)',
  `CREATE TABLE gift_totals (
    day timestamptz,
    lane smallint,
    store_id text COLLATE "C",
    funding text COLLATE "C",
    type text COLLATE "C",
    amount numeric NOT NULL,
    PRIMARY KEY (store_id, day, funding, type, lane)
  ) WITH (fillfactor = 70)`,
  totalsOf('gift_activity'),
  `CREATE FUNCTION add_gift_totals() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${totalsOf('added')}; RETURN NULL; END $$`,
  `CREATE TRIGGER add_totals AFTER INSERT ON gift_activity REFERENCING NEW TABLE AS added EXECUTE FUNCTION add_gift_totals()`,
  `CREATE FUNCTION clear_gift_totals() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DELETE FROM gift_totals; RETURN NULL; END $$`,
  'CREATE TRIGGER clear_totals AFTER TRUNCATE ON gift_activity EXECUTE FUNCTION clear_gift_totals()',
);

import { sqlMigration, streamTableV1 } from '@holdfast/event-store';

export const StoresAndKeys = sqlMigration(
  'StoresAndKeys1800000000000',
  streamTableV1('stores'),
  streamTableV1('keys', 'key_hash text COLLATE "C" UNIQUE'),
  'CREATE INDEX ON keys (store_id, id)',
);

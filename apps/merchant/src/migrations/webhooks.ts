import { sqlMigration, streamTableV1 } from '@holdfast/event-store';

export const Webhooks = sqlMigration(
  'Webhooks1800000000200',
  streamTableV1('webhook_rosters'),
  streamTableV1(
    'webhook_deliveries',
    'occurrence text COLLATE "C" NOT NULL UNIQUE',
    'endpoint_id text COLLATE "C" NOT NULL',
    'resource_id text COLLATE "C" NOT NULL',
    'type text COLLATE "C" NOT NULL',
    'status text COLLATE "C" NOT NULL',
  ),
  'CREATE INDEX ON webhook_deliveries (store_id, id)',
  'CREATE INDEX ON webhook_deliveries (store_id, type, id)',
  `CREATE INDEX ON webhook_deliveries (store_id, status, id) WHERE status <> 'succeeded'`,
  'CREATE INDEX ON webhook_deliveries (endpoint_id, id)',
  'CREATE INDEX ON webhook_deliveries (resource_id)',
);

import { metrics } from '@holdfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { DataSource } from 'typeorm';

const OLDEST_SECONDS = `coalesce(extract(epoch FROM now() - (
  SELECT min(approved_offline_at) FROM payments WHERE status = 'queued' AND store_id = offline_queues.store_id)), 0)`;

const GAUGES = [
  ['holdfast_offline_queue_depth', 'Offline payments that await playback.', 'depth'],
  ['holdfast_offline_exposure_minor_units', "What they add up to, in the store's currency.", 'exposure'],
  ['holdfast_offline_oldest_age_seconds', 'Time since the oldest of them was approved.', OLDEST_SECONDS],
  ['holdfast_offline_losses', 'Offline payments that the bank has rejected, ever.', 'losses'],
  ['holdfast_offline_lost_minor_units', "What they add up to, in the store's currency.", 'amount_lost'],
] as const;

/** Read from the database at each scrape, so every replica gives the same figures. */
@Injectable()
export class OfflineMetrics {
  constructor(database: DataSource) {
    for (const [name, help, value] of GAUGES) {
      new Gauge({
        name,
        help,
        labelNames: ['store'],
        registers: [metrics],
        async collect() {
          // While the database is away the gauge is absent, and the other metrics are still served.
          const rows = await database
            .query<{ store: string; value: string }[]>(
              `SELECT store_id AS store, ${value} AS value FROM offline_queues`,
            )
            .catch(() => []);
          this.reset();
          for (const { store, value } of rows) this.set({ store }, Number(value));
        },
      });
    }
  }
}

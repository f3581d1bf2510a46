import { metrics } from '@holdfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { DataSource } from 'typeorm';

const GAUGES = [
  ['holdfast_unknown_payments', 'Payments whose outcome only the bank knows.', 'count(*)'],
  [
    'holdfast_unknown_payments_oldest_age_seconds',
    'Time since the oldest of them was requested.',
    'coalesce(extract(epoch FROM now() - min(created_at)), 0)',
  ],
] as const;

@Injectable()
export class UnknownMetrics {
  constructor(database: DataSource) {
    for (const [name, help, measure] of GAUGES) {
      new Gauge({
        name,
        help,
        registers: [metrics],
        async collect() {
          const [row] = await database
            .query<{ value: string }[]>(
              `SELECT ${measure} AS value FROM payments WHERE in_flight AND status = 'unknown'`,
            )
            .catch(() => []);
          if (row) this.set(Number(row.value));
          else this.remove({});
        },
      });
    }
  }
}

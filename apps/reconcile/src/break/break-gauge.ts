import { metrics } from '@holdfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { DataSource } from 'typeorm';
import { BreakRow } from './break.entity';

@Injectable()
export class BreakGauge {
  constructor(database: DataSource) {
    new Gauge({
      name: 'holdfast_open_breaks',
      help: 'Reconciliation breaks that are open, in all stores.',
      registers: [metrics],
      async collect() {
        // While the database is away, the last count stands.
        const count = await database.manager.countBy(BreakRow, { status: 'open' }).catch(() => undefined);
        if (count !== undefined) this.set(count);
      },
    });
  }
}

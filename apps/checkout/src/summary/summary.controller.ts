import { Choice, Currency, Integer, List, Route, Time, type Call } from '@holdfast/http-api';
import { Controller } from '@nestjs/common';
import { DateTime } from 'luxon';
import { DataSource } from 'typeorm';

const PERIODS = {
  hour: { unit: 'minute', count: 60 },
  day: { unit: 'hour', count: 24 },
  month: { unit: 'day', count: 30 },
} as const;

class SummaryQuery {
  @Choice(Object.keys(PERIODS), {
    optional: true,
    description: 'The last 60 minutes (by default), 24 hours or 30 days.',
  })
  period?: keyof typeof PERIODS;
}

class SummaryBucket {
  @Time() start!: string;
  @Integer() approved!: number;
  @Integer() declined!: number;
  @Integer({ description: 'Captured, in minor units, before refunds.' }) volume!: number;
  @Integer({ nullable: true, description: 'From the start of a checkout to its answer.' }) meanLatencyMs!:
    number | null;
}

class CheckoutSummary {
  @Currency() currency!: string;
  @List(() => SummaryBucket, { description: 'Oldest first, with no gaps.' }) data!: SummaryBucket[];
}

@Controller()
export class SummaryController {
  constructor(private readonly database: DataSource) {}

  @Route('GET', '/v1/checkouts/summary', {
    summary: 'Get volume, approvals and latency over time',
    access: 'read',
    query: SummaryQuery,
    returns: CheckoutSummary,
  })
  async get({ store, query }: Call<undefined, SummaryQuery>): Promise<CheckoutSummary> {
    const { unit, count } = PERIODS[query.period ?? 'hour'];
    const last = DateTime.now().setZone(store.timeZone).startOf(unit);
    const starts = Array.from({ length: count }, (_none, index) =>
      last.minus({ [unit]: count - 1 - index }).toJSDate(),
    );
    const rows = await this.database.query<({ place: number } & Omit<SummaryBucket, 'start'>)[]>(
      `SELECT width_bucket(minute, $2::timestamptz[]) AS place, sum(approved)::int AS approved, sum(declined)::int AS declined,
         sum(volume)::float8 AS volume, round(sum(duration_ms) / nullif(sum(approved + declined), 0))::float8 AS "meanLatencyMs"
       FROM outcomes_by_minute WHERE store_id = $1 AND minute >= $3 GROUP BY 1`,
      [store.id, starts, starts[0]],
    );
    const data = starts.map((start, index) => {
      const { place, ...totals } = rows.find(({ place }) => place === index + 1) ?? { place: 0 };
      return { start: start.toISOString(), approved: 0, declined: 0, volume: 0, meanLatencyMs: null, ...totals };
    });
    return { currency: store.currency, data };
  }
}

import { FUNDINGS, type Funding } from '@holdfast/contracts';
import {
  found,
  instantOf,
  pageBounds,
  pageOf,
  PageOf,
  PageQuery,
  Problem,
  Route,
  type Call,
  type Page,
} from '@holdfast/http-api';
import { sumOf } from '@holdfast/money';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { CardRow } from '../card/card.entity';
import { GiftCardActivity, GiftLiability, GiftLiabilityQuery } from './activity.dto';
import { ACTIVITY_TYPES, type ActivityDetails, type ActivityType } from './activity.rules';

interface ActivityRow {
  readonly time: Date;
  readonly rank: string;
  readonly type: ActivityType;
  readonly amount: string;
  readonly balance: string;
  readonly source: string;
  readonly place: number;
  readonly actor: string | null;
  readonly details: ActivityDetails;
}

// An imported card's first row comes from the card itself, because one row activates its whole import.
// Within one millisecond credits go first, so that no balance shown is below zero.
// Replicas move a counter at the same time, so a balance is worked back from the present one, and never stored.
const ACTIVITY = `
  WITH history AS NOT MATERIALIZED (
    SELECT *, (amount < 0)::int || lpad(source, 64) || place AS rank FROM (
      SELECT time, type, amount, source, place, actor, details FROM gift_activity WHERE card_id = $1
      UNION ALL
      SELECT created_at, 'imported', (state ->> 'amount')::bigint, id || ':1', 0::smallint, state ->> 'createdBy', '{}'
      FROM gift_cards WHERE id = $1 AND import_id IS NOT NULL) AS rows
  ), page AS (
    SELECT * FROM history WHERE time <= $2 AND (time, rank) < ($2, $3) ORDER BY time DESC, rank DESC LIMIT $4
  )
  SELECT *, (SELECT available + held FROM gift_cards WHERE id = $1)
    - (SELECT coalesce(sum(amount), 0) FROM history WHERE time >= $2 AND (time, rank) >= ($2, $3))
    - sum(amount) OVER (ORDER BY time DESC, rank DESC) + amount AS balance
  FROM page ORDER BY time DESC, rank DESC`;

// Whole days in UTC, less what the last of them gained after the instant.
const SUMS = `
  SELECT funding, type, sum(amount) AS amount FROM (
    SELECT funding, type, amount FROM gift_totals WHERE store_id = $1 AND day <= $2
    UNION ALL
    SELECT funding, type, -amount FROM gift_activity
    WHERE store_id = $1 AND time > $2 AND time < date_trunc('day', $2::timestamptz, 'UTC') + interval '24 hours'
  ) AS parts GROUP BY funding, type`;

function activityView({ time, type, amount, balance, source, place, actor, details }: ActivityRow): GiftCardActivity {
  return {
    id: `${source}:${place}`,
    type,
    amount: Number(amount),
    balance: Number(balance),
    ...details,
    ...(type === 'redeemed' && { checkoutId: source.split(':')[0] }),
    createdAt: time.toISOString(),
    createdBy: actor ?? undefined,
  };
}

@Controller()
export class GiftActivityController {
  constructor(private readonly database: DataSource) {}

  @Route('GET', '/v1/gift-cards/:id/activity', {
    summary: 'List all that has happened to a gift card',
    access: 'read',
    query: PageQuery,
    returns: PageOf(GiftCardActivity),
  })
  async list({ id, store, query }: Call<undefined, PageQuery>): Promise<Page<GiftCardActivity>> {
    found(await this.database.manager.findOneBy(CardRow, { id, storeId: store.id }), 'gift card');
    const { before, fetch } = pageBounds(query);
    const [, timeMs, rank = ''] = /^(\d{1,14}) (.+)$/.exec(before ?? '') ?? [];
    if (before !== undefined && !timeMs) throw Problem.invalid('cursor', 'must be the nextCursor of an earlier page');
    const time = timeMs ? new Date(Number(timeMs)) : 'infinity';
    const rows = await this.database.query<ActivityRow[]>(ACTIVITY, [id, time, rank, fetch]);
    return pageOf(rows, query, (row) => `${row.time.getTime()} ${row.rank}`, activityView);
  }

  @Route('GET', '/v1/gift-cards/liability', {
    summary: 'Report what is owed on gift cards, as of any date',
    access: 'books',
    query: GiftLiabilityQuery,
    returns: GiftLiability,
  })
  async liability({ store, query }: Call<undefined, GiftLiabilityQuery>): Promise<GiftLiability> {
    const asOf = query.asOf ? instantOf(query.asOf, store.timeZone, 'end') : new Date();
    const sums = await this.database.query<{ funding: Funding; type: ActivityType; amount: string }[]>(SUMS, [
      store.id,
      asOf,
    ]);
    const fundings = FUNDINGS.map((funding) => {
      const movements = ACTIVITY_TYPES.flatMap((type) => {
        const amount = Number(sums.find((sum) => sum.funding === funding && sum.type === type)?.amount ?? 0);
        return amount === 0 ? [] : [{ type, amount }];
      });
      return { funding, outstanding: sumOf(movements.map(({ amount }) => amount)), movements };
    });
    const outstanding = sumOf(fundings.map((funding) => funding.outstanding));
    return { asOf: asOf.toISOString(), currency: store.currency, outstanding, fundings };
  }
}

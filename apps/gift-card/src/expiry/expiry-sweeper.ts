import { repeat, Runner } from '@holdfast/event-store';
import type { Command } from '@holdfast/rules';
import { SpanKind, startSpan } from '@holdfast/telemetry';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { expireCard } from '../card/programme.rules';
import { expireHold } from '../hold/hold.rules';

const PAUSE_MS = 3000;
/** Small enough that checkouts in the same commit are not kept waiting. */
const AT_ONCE = 200;

/**
 * Expires holds and cards by their rows' own dates. A job for each hold would be a row written and deleted by every
 * checkout, for a deadline that almost none reach. Replicas may sweep the same rows: the rules make that harmless.
 */
@Injectable()
export class ExpirySweeper implements OnApplicationBootstrap {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  onApplicationBootstrap(): void {
    repeat('expiring gift holds', PAUSE_MS, () => this.sweep('gift_holds', 'ExpireGiftHold', expireHold));
    repeat('expiring gift cards', PAUSE_MS, () => this.sweep('live_gift_cards', 'ExpireGiftCard', expireCard));
  }

  private async sweep(table: string, cause: string, expire: (id: string) => Command): Promise<void> {
    let due: { id: string; store_id: string }[];
    do {
      due = await this.database.query(
        `SELECT id, store_id FROM ${table} WHERE expires_at <= $1 ORDER BY expires_at LIMIT ${AT_ONCE}`,
        [new Date()],
      );
      await Promise.all(
        due.map(async ({ id, store_id: storeId }) => {
          const span = startSpan(cause, SpanKind.INTERNAL, undefined);
          const origin = { storeId, correlationId: id, actor: null, cause, traceparent: span.traceparent };
          await this.runner.run(expire(id), origin).finally(() => span.end());
        }),
      );
    } while (due.length === AT_ONCE);
  }
}

import { Amount, Currency, Field, Flag, Integer, Nested, Text, Texts, Time } from '@holdfast/http-api';
import type * as StandIn from '@holdfast/stand-in';

export class OfflinePolicyQuery {
  @Field(
    {
      schema: { type: String },
      mustBe: 'the nextCursor of an earlier answer',
      isValid: (value) => typeof value === 'string' && /^\d{1,9}$/.test(value),
    },
    { optional: true, description: 'Without it, the list starts from its beginning.' },
  )
  cursor?: string;
}

class TillLimits implements StandIn.TillLimits {
  @Amount({ description: 'The most that one sale may be.' }) floorLimit!: number;
  @Amount({ description: 'The most that this till may hold unplayed.' }) totalLimit!: number;
  @Integer({ description: 'A sale that reaches the bank later is a loss.' }) maxAgeSeconds!: number;
  @Integer({ description: 'A till that has not synced for longer approves nothing.' }) maxListAgeSeconds!: number;
}

export class OfflinePolicy implements StandIn.OfflinePolicy {
  @Currency() currency!: string;
  @Nested(() => TillLimits, { nullable: true, description: 'Null where the store approves nothing offline.' })
  limits!: TillLimits | null;
  @Texts({ description: 'Cards reported lost or stolen since the cursor, each as the SHA-256 of its token in hex.' })
  listed!: string[];
  @Text({ description: 'Keep it for the next page, or the next sync.' }) nextCursor!: string;
  @Flag() hasMore!: boolean;
}

export class OfflineQueue {
  @Currency() currency!: string;
  @Integer({ description: 'How many payments await playback.' }) depth!: number;
  @Amount({ min: 0, description: 'What they add up to.' }) exposure!: number;
  @Amount({ nullable: true }) totalLimit!: number | null;
  @Time({ nullable: true }) oldestApprovedAt!: string | null;
  @Integer({ description: 'How many the bank has rejected, ever.' }) losses!: number;
  @Amount({ min: 0 }) amountLost!: number;
}

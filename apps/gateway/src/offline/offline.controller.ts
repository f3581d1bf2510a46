import { CardReported, type PaymentTerms } from '@holdfast/contracts';
import { Route, type Call } from '@holdfast/http-api';
import { OnMessage } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import type { TillLimits } from '@holdfast/stand-in';
import { Controller } from '@nestjs/common';
import { DataSource, MoreThan } from 'typeorm';
import { PaymentRow } from '../payment/payment.entity';
import { takesPlayback } from '../processor/operation.rules';
import { listCard } from './card-list.rules';
import { fingerprintOf } from './fingerprint';
import { OfflinePolicy, OfflinePolicyQuery, OfflineQueue } from './offline.dto';
import { ListedCardRow, OfflineQueueRow } from './offline.entity';
import { queueIdOf } from './queue.rules';

const LIST_PAGE = 5000;
const MAX_LIST_AGE_SECONDS = 24 * 3600;

@Controller()
export class OfflineController {
  constructor(private readonly database: DataSource) {}

  @OnMessage(CardReported)
  cardReported({ token, reason }: NonNullable<typeof CardReported.data>): Command {
    return listCard(fingerprintOf(token), reason);
  }

  @Route('GET', '/v1/offline/policy', {
    summary: "Sync a till's limits and its list of lost and stolen cards",
    access: 'sell',
    query: OfflinePolicyQuery,
    returns: OfflinePolicy,
  })
  async policy({ store, query }: Call<undefined, OfflinePolicyQuery>): Promise<OfflinePolicy> {
    const { manager } = this.database;
    const limits = tillLimitsOf(store.terms);
    const cursor = Number(query.cursor ?? 0);
    // A cursor past the end comes from before a restore, so the till gets the whole list again.
    const after = (await manager.existsBy(ListedCardRow, { position: cursor })) ? cursor : 0;
    const cards = limits
      ? await manager.find(ListedCardRow, {
          select: { id: true, position: true },
          where: { position: MoreThan(after) },
          order: { position: 'ASC' },
          take: LIST_PAGE,
        })
      : [];
    return {
      currency: store.currency,
      limits,
      listed: cards.map(({ id }) => id),
      nextCursor: String(cards.at(-1)?.position ?? after),
      hasMore: cards.length === LIST_PAGE,
    };
  }

  @Route('GET', '/v1/offline/queue', {
    summary: 'Get the totals of the payments that were approved offline',
    description: 'GET /v1/payments?status=queued lists them, and ?offline=true&status=declined lists the losses.',
    access: 'read',
    returns: OfflineQueue,
  })
  async queue({ store }: Call): Promise<OfflineQueue> {
    const { manager } = this.database;
    const [totals, oldest] = await Promise.all([
      manager.findOneBy(OfflineQueueRow, { id: queueIdOf(store.id) }),
      manager.findOne(PaymentRow, {
        where: { storeId: store.id, status: 'queued' },
        order: { approvedOfflineAt: 'ASC' },
      }),
    ]);
    const { depth = 0, exposure = 0, losses = 0, amountLost = 0 } = totals ?? {};
    return {
      currency: store.currency,
      depth,
      exposure,
      totalLimit: store.terms.offline?.totalLimit ?? null,
      oldestApprovedAt: oldest?.approvedOfflineAt?.toISOString() ?? null,
      losses,
      amountLost,
    };
  }
}

/** The ticket limit is the one risk check that a till can make by itself. */
function tillLimitsOf({ processor, offline, risk }: PaymentTerms): TillLimits | null {
  if (!offline || !takesPlayback(processor)) return null;
  const { floorLimit, totalLimit, tillLimit = totalLimit, maxAgeSeconds } = offline;
  return {
    floorLimit: Math.min(floorLimit, risk?.ticketLimit ?? Infinity),
    totalLimit: tillLimit,
    maxAgeSeconds,
    maxListAgeSeconds: Math.min(maxAgeSeconds, MAX_LIST_AGE_SECONDS),
  };
}

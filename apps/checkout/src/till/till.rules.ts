import { refuse, type Command } from '@holdfast/rules';
import { CANCELED, Checkouts, isUnpaidForGood, type Order } from '../checkout/checkout.rules';
import { claimRefusal } from '../checkout/requests.rules';
import { abandon, begin } from '../checkout/saga.rules';

const NOT_ENABLED = refuse('conflict', 'offline_not_enabled', 'This store does not take sales approved offline.');

/**
 * Plays back a sale that a till approved, so that it is charged once. If its online attempt never arrived, the sale takes
 * the attempt's key, which closes it. Otherwise the sale is posted only if, and when, that attempt ends unpaid.
 */
export function playBackSale(id: string, sale: Order & { attemptHash: string }): Command {
  const { attemptHash, ...order } = sale;
  return {
    needs: [Checkouts.fresh(id), Checkouts.by('attempt_hash', attemptHash)],
    decide(streams, nowMs) {
      const attempt = streams.find(Checkouts, 'attempt_hash', attemptHash);
      const isSettled = attempt?.wasPaid || attempt?.tillSale || attempt?.approvedAt;
      if (!isSettled && !sale.terms.offline) return NOT_ENABLED;
      if (!attempt) return claimRefusal(streams, sale) ?? begin(id, sale, nowMs);

      const isTombstone = attempt.tenders.length === 0;
      const known = attempt.tillSale?.order ?? (isTombstone ? sale : attempt);
      if (known.amount !== sale.amount || known.capture !== sale.capture || known.claimHash !== sale.claimHash) {
        const detail = `attemptKey names ${attempt.id}, which has another amount, capture, reference or location.`;
        return refuse('conflict', 'attempt_mismatch', detail, { checkoutId: attempt.id });
      }
      if (attempt.tillSale || attempt.approvedAt) return [];

      const noted = Checkouts.append(attempt.id, { type: 'TillApproved', id, order });
      if (isUnpaidForGood(attempt) && !attempt.wasPaid)
        return claimRefusal(streams, sale) ?? [noted, ...begin(id, order, nowMs)];
      // The shopper has left, so nobody will answer a challenge.
      return attempt.step === 'challenged' ? [noted, ...abandon(attempt, CANCELED, 'reversing', nowMs)] : [noted];
    },
  };
}

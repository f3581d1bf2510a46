import { BankFeed, SettlementFeed, type FeedPage, type FeedRow } from '@holdfast/contracts';
import { Unavailable } from '@holdfast/event-store';
import { newId } from '@holdfast/ids';
import { Queries } from '@holdfast/messaging';
import { Injectable } from '@nestjs/common';
import type { AccountState, Poll, Result } from '../account/account.rules';
import type { BankRow } from '../transaction/transaction.rules';
import { StagedRows } from './staged-rows';

/** A result ends with the page that passes this, and the next poll goes on from there. */
export const MAX_RESULT_ROWS = 20_000;
const MAX_PAGES = 1000;
const PAGE_TIMEOUT_MS = 8000;

/** The bank integration: fetches what a poll asks for, page by page, and judges nothing but whether it is whole. */
@Injectable()
export class FeedReader {
  constructor(
    private readonly queries: Queries,
    private readonly staged: StagedRows,
  ) {}

  async fetch(account: AccountState, { number, window, mayRemoveMany }: Poll): Promise<Result | { error: string }> {
    const id = newId('res');
    const seen = new Set<string>();
    let { cursor } = window;
    let [listed, rowCount] = [0, 0];
    let total: number | undefined;
    let checkpoint: string | undefined;

    for (let pages = 0; pages === 0 || (cursor !== undefined && listed <= MAX_RESULT_ROWS); pages++) {
      const page = await this.page(account, { ...window, cursor });
      if ('error' in page) return page;
      if (pages === MAX_PAGES) return { error: 'The feed does not end.' };
      const foreign = page.rows.find(({ currency }) => currency !== account.currency);
      if (foreign)
        return { error: `The feed has a row in ${foreign.currency}, and the account is in ${account.currency}.` };

      // Pages overlap when the list moves under them. Rows without an id cannot be told from twins, so they all count.
      const rows = page.rows.filter(({ id, date, amount, pending, description }) => {
        return id === undefined || seen.size < seen.add(`${id} ${date} ${amount} ${pending} ${description}`).size;
      });
      await this.staged.put(id, rows.map(bankRowOf));
      listed += page.rows.length;
      rowCount += rows.length;
      total ??= page.total;
      checkpoint = page.checkpoint;
      cursor = page.nextCursor ?? undefined;
    }

    const isWhole = window.cursor === undefined && cursor === undefined;
    if (isWhole && total !== undefined && listed < total) {
      return { error: `The feed was cut short: it gave ${listed} of ${total} rows.` };
    }
    const isComplete = isWhole && window.since === undefined && total !== undefined && rowCount >= total;
    const covers = isComplete ? [{ from: window.from, to: window.to }] : [];
    return { id, number, rowCount, covers, cursor, checkpoint, mayRemoveMany };
  }

  async page(
    { source, storeId, currency }: Pick<AccountState, 'source' | 'storeId' | 'currency'>,
    window: Poll['window'],
  ): Promise<FeedPage> {
    if (source.type === 'statements') return { error: 'The account has no feed.' };
    try {
      return await (source.type === 'bank'
        ? this.queries.ask(BankFeed, { ...window, account: { cardId: source.cardId } }, PAGE_TIMEOUT_MS)
        : this.queries.ask(
            SettlementFeed,
            { ...window, storeId, currency, processor: source.processor },
            PAGE_TIMEOUT_MS,
          ));
    } catch (error) {
      if (error instanceof Unavailable) return { error: error.message };
      throw error;
    }
  }
}

function bankRowOf({ id, amount, date, description, pending, kind, reference, payoutId }: FeedRow): BankRow {
  return {
    bankId: id,
    amount,
    date,
    description: description.replaceAll('\0', ''),
    pending,
    kind,
    reference,
    payoutId,
  };
}

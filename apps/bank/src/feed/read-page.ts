import type { BankFeed, FeedPage } from '@holdfast/contracts';
import { DateTime } from 'luxon';
import type { EntityManager } from 'typeorm';
import { CardRow } from '../card/card.entity';
import { SettlementRow } from '../settlement/settlement.entity';
import { settlementIdOf } from '../settlement/settlement.rules';
import { extraRows, rowsOf, type QuirksState } from './feed.rules';
import { Statement, type Place } from './statement';

/** An answer is at most 1 MB, and only a card's lines carry free text. */
const PAGE_LINES = { card: 500, settlement: 2000 };
/** Commits seldom take longer, so a checkpoint this far back is seldom overtaken. */
const USUAL_COMMIT_MS = 1000;
const CLOCK_SKEW_MS = 60_000;

export type FeedRequest = NonNullable<typeof BankFeed.request>;

/** What a reader has seen of a settlement account. */
interface Checkpoint {
  readonly time: string;
  /** How many lines were booked before that time. */
  readonly lines: number;
  readonly nextPayout: number;
  readonly lastPayoutAt?: string;
  readonly quirksSetAt: string;
}

interface Cursor {
  readonly start: string;
  readonly place: Place;
  readonly total: number;
  readonly checkpoint?: string;
}

/** Pages go back in time, so what is booked meanwhile disturbs neither them nor the total that the first one counted. */
export async function readPage(snapshot: EntityManager, request: FeedRequest, quirks: QuirksState): Promise<FeedPage> {
  const { account, from, to, since } = request;
  if (quirks.answer === 'empty') return { rows: [], nextCursor: null };
  const card = 'cardId' in account ? await snapshot.findOneBy(CardRow, { id: account.cardId }) : null;
  const settlement =
    'cardId' in account ? null : await snapshot.findOneBy(SettlementRow, { id: settlementIdOf(account) });
  const holder = card ?? settlement;
  if (!holder) return { rows: [], nextCursor: null, total: 0 };
  const type = card ? 'card' : 'settlement';
  const statement = new Statement(snapshot, type, holder.id);

  const extra = request.cursor
    ? []
    : extraRows(quirks, holder.state.currency, !card).filter(({ date }) => date >= from && date <= to);
  const firstCursor = async (): Promise<Cursor> => {
    const changedFrom =
      settlement && since ? await firstChange(statement, settlement, quirks, JSON.parse(since) as Checkpoint) : '';
    const start = changedFrom > from ? changedFrom : `${from}T00:00:00Z`;
    const end = DateTime.fromISO(to, { zone: 'utc' }).plus({ days: 1 }).toJSDate().toISOString();
    const total = extra.length + (await statement.count(start, end, quirks.rows));
    const checkpoint = settlement ? JSON.stringify(await checkpointOf(statement, settlement, quirks)) : undefined;
    return { start, place: [end, ''], total, checkpoint };
  };
  const cursor = request.cursor ? (JSON.parse(request.cursor) as Cursor) : await firstCursor();
  const { total, checkpoint } = cursor;

  const lines = await statement.page(cursor.start, cursor.place, PAGE_LINES[type]);
  const rows = [...extra, ...lines.flatMap((line) => rowsOf(line, quirks, settlement?.state))];
  if (quirks.answer === 'cut_short') return { rows: rows.slice(0, rows.length >> 1), nextCursor: null, total };
  const last = lines[PAGE_LINES[type] - 1];
  if (!last) return { rows, nextCursor: null, total, checkpoint };
  return { rows, nextCursor: JSON.stringify({ ...cursor, place: [last.bookedAt, last.id] }), total };
}

async function linesBefore(statement: Statement, { lines }: SettlementRow, time: string): Promise<number> {
  return lines - (await statement.count(time, 'infinity', []));
}

async function checkpointOf(statement: Statement, account: SettlementRow, { setAt }: QuirksState): Promise<Checkpoint> {
  const { nextPayout, lastPayoutAt } = account.state;
  const time = new Date(Date.now() - USUAL_COMMIT_MS).toISOString();
  return { time, lines: await linesBefore(statement, account, time), nextPayout, lastPayoutAt, quirksSetAt: setAt };
}

/**
 * The booking time from which lines may be new to the reader; empty if any may be. Lines do not commit in the order of
 * their times, but one that slipped in behind the checkpoint shows in the count. It, and the lines that a payout has
 * since named, lie after the payout before.
 */
async function firstChange(
  statement: Statement,
  account: SettlementRow,
  { setAt }: QuirksState,
  seen: Checkpoint,
): Promise<string> {
  if (seen.quirksSetAt !== setAt) return '';
  const isIntact =
    seen.nextPayout === account.state.nextPayout && seen.lines === (await linesBefore(statement, account, seen.time));
  if (isIntact) return seen.time;
  return seen.lastPayoutAt ? new Date(Date.parse(seen.lastPayoutAt) - CLOCK_SKEW_MS).toISOString() : '';
}

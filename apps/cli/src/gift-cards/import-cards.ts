import { HoldfastError, type HoldfastClient, type Schemas } from '@holdfast/client';
import { toMajorUnits } from '@holdfast/money';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type ConnectionOptions } from '../system/connect';
import { explain, inOptionWords } from '../system/explain';

export interface ImportOptions extends ConnectionOptions {
  readonly dryRun?: boolean;
  readonly columns?: string;
  readonly decimal?: 'point' | 'comma';
  readonly dateOrder?: 'dmy' | 'mdy' | 'ymd';
  readonly encoding?: string;
  readonly funding?: Schemas['GiftImport']['funding'];
  readonly json?: boolean;
}

const PROGRESS_PAUSE_MS = 1000;

const cardsOf = (count: number) => `${count} ${count === 1 ? 'card' : 'cards'}`;
const worth = ({ count, total }: { count: number; total: number }, currency: string) =>
  `${cardsOf(count)}, total ${toMajorUnits(total, currency)} ${currency}`;

export async function importCards(file: string, options: ImportOptions): Promise<void> {
  const { dryRun, columns, decimal, dateOrder, encoding, funding } = options;
  const body = await readFile(file);
  const holdfast = connect(options);
  console.error(`Checking ${file}…`);
  const finished = new AbortController();
  if (!dryRun) showProgress(holdfast, finished.signal).catch(() => undefined);
  const report = await holdfast
    .post('/v1/gift-cards/imports', { body, query: { dryRun, columns, decimal, dateOrder, encoding, funding } })
    .catch(listBadRows)
    .finally(() => finished.abort());
  console.log(options.json ? JSON.stringify(report, null, 2) : summaryOf(report));
}

export async function undoImport(id: string, options: ConnectionOptions): Promise<void> {
  const undone = await connect(options).post('/v1/gift-cards/imports/{id}/undo', { path: { id } }).catch(explain);
  console.log(`Took back ${worth(undone, undone.currency)}.`);
}

/** Ends by throwing, once the signal aborts. */
async function showProgress(holdfast: HoldfastClient, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(PROGRESS_PAUSE_MS, undefined, { signal });
    const { data } = await holdfast.get('/v1/gift-cards/imports', { query: { status: 'staging' }, signal });
    for (const { count, skipped, rows } of data) console.error(`Staged ${count + skipped} of ${cardsOf(rows)}…`);
  }
}

function summaryOf(report: Schemas['GiftImportReport']): string {
  const { id, currency, skipped, blocked, expired, columns, ignoredColumns } = report;
  const mapping = Object.entries(columns).map(([field, heading]) => `${field} from ${JSON.stringify(heading)}`);
  return [
    `${report.dryRun ? 'Dry run: would import' : 'Imported'} ${worth(report, currency)}.`,
    skipped > 0 && `  Already there, and skipped: ${cardsOf(skipped)}.`,
    blocked.count > 0 && `  Blocked, so frozen here: ${worth(blocked, currency)}.`,
    expired.count > 0 && `  Past their expiry, so booked as breakage: ${worth(expired, currency)}.`,
    `  Read ${mapping.join(', ')}.`,
    ignoredColumns.length > 0 && `  Ignored ${ignoredColumns.map((heading) => JSON.stringify(heading)).join(', ')}.`,
    id && report.count > 0 && `Until a card is used, \`holdfast gift-cards undo-import ${id}\` takes this back.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function listBadRows(error: unknown): never {
  if (!(error instanceof HoldfastError)) throw error;
  const { errors = [], badRows } = error.problem as typeof error.problem & { badRows?: number };
  if (!badRows) return explain(error);
  const rows = errors.map(({ field, message }) => `  ${field}: ${message}`);
  const unlisted = badRows > rows.length ? [`  and ${badRows - rows.length} more`] : [];
  throw new Error(inOptionWords(['nothing was imported', ...rows, ...unlisted].join('\n')));
}

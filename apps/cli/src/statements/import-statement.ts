import type { HoldfastClient, Schemas } from '@holdfast/client';
import { toMajorUnits } from '@holdfast/money';
import { readFile } from 'node:fs/promises';
import { connect, type ConnectionOptions } from '../system/connect';
import { explain } from '../system/explain';

export interface ImportOptions extends ConnectionOptions {
  readonly account?: string;
  readonly create?: boolean;
  readonly currency?: string;
  readonly settlement?: boolean;
  readonly dateOrder?: 'dmy' | 'mdy' | 'ymd';
  readonly sign?: 'normal' | 'inverted';
  readonly decimal?: 'point' | 'comma';
  readonly encoding?: string;
  readonly columns?: string;
  readonly bankAccount?: string;
  readonly confirmRemovals?: boolean;
  readonly json?: boolean;
}

type Account = Schemas['Account'];

export async function importStatement(file: string, options: ImportOptions): Promise<void> {
  const { dateOrder, sign, decimal, encoding, columns, bankAccount, confirmRemovals } = options;
  const body = await readFile(file);
  const holdfast = connect(options);
  const account = await accountFor(holdfast, options).catch(explain);
  const statement = await holdfast
    .post('/v1/accounts/{id}/statements', {
      path: { id: account.id },
      query: { dateOrder, sign, decimal, encoding, columns, account: bankAccount, confirmRemovals },
      headers: { prefer: 'wait=60' },
      body,
    })
    .catch(explain);
  console.log(options.json ? JSON.stringify(statement, null, 2) : summaryOf(statement, account));
}

export async function undoStatement(statementId: string, options: ImportOptions): Promise<void> {
  const holdfast = connect(options);
  const { id, name } = await accountFor(holdfast, options).catch(explain);
  const { takenBack } = await holdfast
    .post('/v1/accounts/{id}/statements/{statementId}/undo', { path: { id, statementId } })
    .catch(explain);
  console.log(`Removed ${takenBack ?? 'its'} transactions from ${JSON.stringify(name)}.`);
}

async function accountFor(
  holdfast: HoldfastClient,
  { account: wanted, create, currency, settlement }: ImportOptions,
): Promise<Account> {
  const all: Account[] = [];
  for await (const account of holdfast.list('/v1/accounts')) all.push(account);
  const usable = all.filter(({ source }) => source.type === 'statements');
  const [found, other] = usable.filter(({ id, name }) => wanted === undefined || wanted === id || wanted === name);
  if (found && !other) return found;

  if (!found && create && wanted) {
    currency ??= all.find(({ role }) => role === 'processor')?.currency;
    if (!currency) throw new Error("give the account's currency with --currency");
    const role = settlement ? 'settlement' : undefined;
    return holdfast.post('/v1/accounts', { body: { name: wanted, currency, source: { type: 'statements' }, role } });
  }
  const choices = usable.map(({ id, name, currency }) => `\n  ${id}  ${currency}  ${JSON.stringify(name)}`).join('');
  throw new Error(
    `${choices && 'choose an account with --account, or '}make an account with --account NAME --create${choices}`,
  );
}

function summaryOf(statement: Schemas['BankStatement'], { name, currency }: Account): string {
  const { id, format, count, from, to, closing, added, modified, removed, unchanged, withheld } = statement;
  return [
    `Read ${count} ${count === 1 ? 'entry' : 'entries'} (${format}${from ? `, ${from} to ${to}` : ''}) into ${JSON.stringify(name)} as ${id}.`,
    statement.status === 'applied'
      ? `  ${added} added, ${modified} modified, ${removed} removed, ${unchanged} unchanged.`
      : '  It is still being applied.',
    closing !== undefined && `  Closing balance: ${toMajorUnits(closing, currency)} ${currency}.`,
    withheld &&
      `  ${withheld} stored rows of these dates are not in the file. To remove them, repeat with --confirm-removals.`,
  ]
    .filter(Boolean)
    .join('\n');
}

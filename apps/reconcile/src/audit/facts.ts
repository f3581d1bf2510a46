import { factText, type FactSet } from '@holdfast/audit';
import { FUNDINGS } from '@holdfast/contracts';
import { FUNDING_ACCOUNTS, type LedgerAccount } from '../ledger/chart.rules';

/** What each operation has posted to some accounts. An entry's id begins with that of its operation. */
function posted(prefix: string, labels: string[], accounts: Readonly<Record<string, LedgerAccount>>): FactSet {
  const sums = Object.entries(accounts).map(
    ([name, account]) => [name, `sum(amounts[array_position(accounts, '${account}')])`] as const,
  );
  const distinctLabels = labels.map((label) => `CASE WHEN min(${label}) = max(${label}) THEN min(${label}) END`);
  return {
    prefix,
    select: (wanted) =>
      `SELECT split_part(id, ':', 1) AS id, count(*) AS version, false AS is_busy,
         ${factText(distinctLabels, Object.fromEntries(sums))} AS value
       FROM ledger_entries WHERE ${wanted('id')} AND accounts && '{${Object.values(accounts).join()}}' GROUP BY 1`,
  };
}

function giftValue(prefix: string): FactSet {
  const liabilities = FUNDINGS.map((funding) => [funding, FUNDING_ACCOUNTS[funding].liability] as const);
  return posted(prefix, ['store_id'], Object.fromEntries(liabilities));
}

function tender(prefix: string, ...accounts: LedgerAccount[]): FactSet {
  return posted(prefix, ['store_id', 'currency'], Object.fromEntries(accounts.map((account) => [account, account])));
}

export const FACTS: Record<string, FactSet> = {
  giftCards: giftValue('gc'),
  giftImports: giftValue('imp'),
  giftTenders: giftValue('chk'),
  giftRefunds: giftValue('ref'),
  payments: tender('pay', 'processor_receivable', 'offline_receivable', 'offline_losses', 'refunds_owed'),
  externalTenders: tender('chk', 'external_clearing'),
  externalRefunds: tender('ref', 'external_clearing'),
};

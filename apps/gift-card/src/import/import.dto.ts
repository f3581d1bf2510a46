import { FUNDINGS, type Funding } from '@holdfast/contracts';
import { AnyObject, Choice, Currency, Flag, Integer, Nested, PageQuery, Text, Texts, Time } from '@holdfast/http-api';
import { DATE_ORDERS, DECIMAL_MARKS, type DateOrder, type DecimalMark } from '@holdfast/spreadsheet';
import { IMPORT_STATUSES, type ImportState } from './import.rules';

export class GiftImportOptions {
  @Flag({ optional: true, description: 'Check the file and count, but change nothing.' }) dryRun?: boolean;
  @Text({
    max: 1000,
    optional: true,
    description:
      'Maps code, balance, currency, expiry, status, enabled, blocked or pin to a heading or a position: code=Serial,balance=3.',
  })
  columns?: string;
  @Choice(DECIMAL_MARKS, { optional: true, description: 'Needed only if the amounts leave it open.' })
  decimal?: DecimalMark;
  @Choice(DATE_ORDERS, { optional: true, description: 'Needed only if the dates leave it open.' })
  dateOrder?: DateOrder;
  @Text({ max: 40, optional: true, description: 'UTF-8 by default.' }) encoding?: string;
  @Choice(FUNDINGS, { optional: true, description: 'purchased by default.' }) funding?: Funding;
}

export class GiftImportQuery extends PageQuery {
  @Choice(IMPORT_STATUSES, { optional: true }) status?: string;
}

class GiftImportPart {
  @Integer() count!: number;
  @Integer() total!: number;
}

class GiftImportTally {
  @Currency() currency!: string;
  @Choice(FUNDINGS) funding!: Funding;
  @Integer({ description: 'Cards in the file.' }) rows!: number;
  @Integer({ description: 'New cards; while staging, those so far.' }) count!: number;
  @Integer({ description: "The new cards' balances, in minor units." }) total!: number;
  @Integer({ description: 'Cards that were there already, and identical.' }) skipped!: number;
}

export class GiftImport extends GiftImportTally {
  @Text() id!: string;
  @Choice(IMPORT_STATUSES) status!: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export class GiftImportReport extends GiftImportTally {
  @Flag() dryRun!: boolean;
  @Text({ optional: true, description: 'Absent from a dry run, as are status, createdAt and createdBy.' }) id?: string;
  @Choice(IMPORT_STATUSES, { optional: true }) status?: string;
  @Time({ optional: true }) createdAt?: string;
  @Text({ optional: true }) createdBy?: string;
  @Nested(() => GiftImportPart, { description: 'New cards that arrive frozen.' }) blocked!: GiftImportPart;
  @Nested(() => GiftImportPart, { description: 'New cards past their expiry, whose value becomes breakage.' })
  expired!: GiftImportPart;
  @AnyObject({ description: 'The column from which each field was read.' }) columns!: Record<string, string>;
  @Texts() ignoredColumns!: string[];
}

export function importView(state: ImportState): GiftImport {
  const { id, status, currency, funding, rows, count, total, skipped, createdAt, createdBy } = state;
  return { id, status, currency, funding, rows, count, total, skipped, createdAt, createdBy: createdBy ?? undefined };
}

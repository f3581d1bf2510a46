import { Choice, Flag, Integer, Text, Time } from '@holdfast/http-api';
import { DATE_ORDERS, DECIMAL_MARKS, type DateOrder, type DecimalMark } from '@holdfast/spreadsheet';
import { FORMATS, SIGNS, type Hints } from '@holdfast/statements';
import { Day } from '../transaction/transaction.dto';
import type { StatementState } from './statement.rules';

const BALANCE = { min: Number.MIN_SAFE_INTEGER, unit: 'minor units', optional: true };

export class StatementHints implements Hints {
  @Choice(DATE_ORDERS, { optional: true }) dateOrder?: DateOrder;
  @Choice(SIGNS, { optional: true, description: 'inverted: positive amounts in a CSV or OFX file are money out.' })
  sign?: Hints['sign'];
  @Choice(DECIMAL_MARKS, { optional: true }) decimal?: DecimalMark;
  @Text({ max: 40, optional: true, description: 'For a file that is not UTF-8, such as windows-1252.' })
  encoding?: string;
  @Text({
    max: 1000,
    optional: true,
    description: 'By heading or position, as in date=Booked,amount=4; or all in order, as in date,,description,amount.',
  })
  columns?: string;
  @Text({ max: 100, optional: true, description: 'The bank account to read from a file that holds several.' })
  account?: string;
  @Flag({ optional: true, description: 'Agrees to removals that would otherwise be withheld.' })
  confirmRemovals?: boolean;
}

export class BankStatement {
  @Text() id!: string;
  @Text() accountId!: string;
  @Choice(['applying', 'applied', 'undone']) status!: string;
  @Choice(FORMATS) format!: string;
  @Integer({ description: 'The entries in the file.' }) count!: number;
  @Integer({ optional: true, description: 'This and the other counts are there once it is applied.' }) added?: number;
  @Integer({ optional: true }) modified?: number;
  @Integer({ optional: true }) removed?: number;
  @Integer({ optional: true }) unchanged?: number;
  @Integer({
    optional: true,
    description: 'Stored rows that the file lacks, too many to remove without confirmRemovals.',
  })
  withheld?: number;
  @Day({ optional: true }) from?: string;
  @Day({ optional: true }) to?: string;
  @Integer(BALANCE) opening?: number;
  @Integer(BALANCE) closing?: number;
  @Integer({ optional: true, description: 'The rows that undoing it removed.' }) takenBack?: number;
  @Time({ optional: true }) undoneAt?: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
}

export function statementView({ outcome, undone, ...facts }: StatementState): BankStatement {
  if (!outcome) return { status: 'applying', ...facts };
  const { stretch, ...counts } = outcome;
  return {
    status: undone ? 'undone' : 'applied',
    ...counts,
    ...facts,
    takenBack: undone?.removed,
    undoneAt: undone?.at,
  };
}

import { Amount, Choice, Currency, Field, Flag, Text, Time } from '@holdfast/http-api';
import { MAX_AMOUNT } from '@holdfast/money';
import { DateTime } from 'luxon';
import { OUTSIDE_STATUSES } from './outside.rules';

function BookingDate(): PropertyDecorator {
  const isValid = (value: unknown) =>
    typeof value === 'string' && /^2\d{3}-\d\d-\d\d$/.test(value) && DateTime.fromISO(value).isValid;
  return Field(
    { schema: { type: String, format: 'date' }, mustBe: 'a date such as 2027-01-31', isValid },
    { optional: true, description: 'The booking date; today in UTC by default.' },
  );
}

export class CreateOutsideTransaction {
  @Text({ max: 64 }) cardId!: string;
  @Amount({ min: -MAX_AMOUNT, description: 'Money in is positive, and a purchase negative.' }) amount!: number;
  @Text({ max: 200 }) description!: string;
  @Flag({ optional: true }) pending?: boolean;
  @BookingDate() date?: string;
}

export class PostOutsideTransaction {
  @Amount({ min: -MAX_AMOUNT, optional: true, description: 'If it differs from the pending one, as with a tip.' })
  amount?: number;
  @BookingDate() date?: string;
}

export class OutsideTransaction {
  @Text() id!: string;
  @Text() cardId!: string;
  @Amount({ min: -MAX_AMOUNT }) amount!: number;
  @Currency() currency!: string;
  @Text() description!: string;
  @Choice(OUTSIDE_STATUSES) status!: string;
  @Time() bookedAt!: string;
}

import { headingKey } from '@holdfast/spreadsheet';

const list = (text: string) => text.split(',').map((word) => word.trim());
const keys = (text: string) => new Set(list(text).map(headingKey));

/** The most telling first: a file with both an amount and a balance is read for its balance. */
export const COLUMN_NAMES = {
  code: list(`gift card code, gift card number, gift card no, card code, card number, card no, voucher code, code,
    certificate code, certificate number, voucher number, gift code, gan, number, gift card, card, voucher,
    gutscheincode, kartennummer, numéro de carte, código`),
  balance: list(`current balance, remaining balance, card balance, gift card balance, balance, available balance,
    outstanding balance, balance remaining, remaining amount, amount remaining, remaining value, remaining,
    restguthaben, guthaben, solde, saldo, amount, value`),
  currency: list('currency, currency code, ccy, währung, devise, moneda'),
  expiry:
    list(`expiry, expiry date, expires, expires at, expires on, expiration, expiration date, exp date, expire date,
    date expires, valid until, valid to, valid through, valid thru, gültig bis, ablaufdatum`),
  status: list('status, card status, gift card status, state'),
  /** Some systems keep the status as a column of yes and no, one way round or the other. */
  enabled: list('enabled, is enabled, active, is active'),
  blocked: list('blocked, is blocked, disabled, is disabled, frozen, locked, suspended, disabled at, blocked at'),
  pin: list('pin, pin code, card pin, pin number, security code, access code'),
};

export type CardField = keyof typeof COLUMN_NAMES;

export const USABLE = keys(
  ', active, activated, enabled, valid, open, issued, ok, new, unused, partially redeemed, partially used, aktiv',
);
/** Whatever could not pay in the old system arrives frozen, so that a person decides. */
export const BLOCKED =
  keys(`blocked, frozen, disabled, inactive, not active, deactivated, suspended, locked, on hold, lost,
  stolen, void, voided, cancelled, canceled, closed, pending, expired, gesperrt`);
export const SPENT = keys('redeemed, fully redeemed, used, spent, depleted, empty');
export const NEVER = keys(', never, none, no expiry, no expiration, n/a, null, 0000-00-00');
export const YES = keys('yes, y, true, t, 1, x, ja');
export const NO = keys('no, n, false, f, 0, nein');
export const SUMMARY = /^((sub ?)?totals?|count|records|rows|cards|number of)\b\D*$|:$/i;
export const TOTAL = /^(grand )?(totals?|sum|summe|gesamt)( balance| outstanding)?:?$/i;

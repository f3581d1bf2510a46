import { CardReported, DEFAULT_BANK_ID } from '@holdfast/contracts';
import { defineAggregate, existing, invalidField, notFound, send, type Command, type Move } from '@holdfast/rules';
import { Banks, NO_SUCH_BANK } from '../bank/bank.rules';
import { Customers } from '../customer/customer.rules';
import { ledgerOf } from '../ledger/ledger.rules';

export const REPORT_REASONS = ['lost', 'stolen'] as const;
export type ReportReason = (typeof REPORT_REASONS)[number];

export interface CardDetails {
  readonly token: string;
  readonly holder: string;
  readonly currency: string;
  readonly creditLimit: number;
  readonly challenge: boolean;
  readonly customerId?: string;
}

export interface CardState extends CardDetails {
  readonly id: string;
  readonly bankId: string;
  readonly status: 'active' | ReportReason;
  readonly createdAt: string;
}

type CardEvent =
  | ({ type: 'BankCardIssued'; bankId: string; balance: number } & CardDetails)
  | { type: 'BankCardReported'; reason: ReportReason };

/** `available` includes the credit limit, so the balance is available + held - creditLimit. */
export const Cards = defineAggregate<CardState, CardEvent>({
  name: 'card',
  table: 'cards',
  counters: ['available', 'held'],
  evolve(card, event, { streamId, time }) {
    if (event.type === 'BankCardReported') return { ...existing(card), status: event.reason };
    const { type, balance, ...details } = event;
    return { id: streamId, ...details, status: 'active', createdAt: time };
  },
  lookups: ({ token }) => ({ token }),
  columns: ({ bankId, customerId, holder, status }) => ({
    bank_id: bankId,
    customer_id: customerId ?? null,
    holder,
    status,
  }),
  moves: (event, { id }): Move[] =>
    event.type === 'BankCardIssued' ? [Cards.move(id, { available: event.balance + event.creditLimit })] : [],
  projections: [
    ledgerOf((event, { id, currency }) =>
      event.type === 'BankCardIssued'
        ? [
            {
              id,
              kind: 'opening',
              cardId: id,
              currency,
              debit: 'outside',
              credit: 'cardholders',
              amount: event.balance,
            },
          ]
        : [],
    ),
  ],
});

export function issueCard(id: string, balance: number, details: CardDetails, namedBankId?: string): Command {
  return {
    needs: [Cards.fresh(id), Banks.byId(namedBankId ?? DEFAULT_BANK_ID)],
    decide(streams) {
      const customer = details.customerId === undefined ? null : streams.get(Customers, details.customerId);
      if (customer === undefined) return invalidField('customerId', 'names no customer');
      const bankId = namedBankId ?? customer?.bankId ?? DEFAULT_BANK_ID;
      if (!streams.get(Banks, bankId)) return NO_SUCH_BANK;
      if (customer && customer.bankId !== bankId) return invalidField('customerId', 'names a customer of another bank');
      return [Cards.append(id, { type: 'BankCardIssued', bankId, balance, ...details })];
    },
  };
}

export function reportCard(id: string, reason: ReportReason): Command {
  return {
    needs: [Cards.byId(id)],
    decide(streams) {
      const card = streams.get(Cards, id);
      if (!card) return notFound('card');
      if (card.status === reason) return [];
      return [
        Cards.append(id, { type: 'BankCardReported', reason }),
        send(CardReported, { bankId: card.bankId, token: card.token, reason }),
      ];
    },
  };
}

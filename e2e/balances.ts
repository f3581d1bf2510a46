import { eventually } from '@holdfast/testing';

/** Readers of where the money is, for a test's cards and store. */
export function balancesOf(stack) {
  const counters = ({ body: { balance, held } }) => ({ balance, held });
  return {
    gift: async (store, { id }) => counters(await store.get(`/v1/gift-cards/${id}`)),
    bank: async ({ id }) => counters(await stack.admin.get(`/v1/bank/cards/${id}`)),
    expectLedger: (store, expected) =>
      eventually(async () => {
        const { data } = (await store.get('/v1/ledger/balances')).body;
        const balances = Object.fromEntries(data.map(({ account, balance }) => [account, balance]));
        for (const account in expected) expect([account, balances[account] ?? 0]).toEqual([account, expected[account]]);
      }),
  };
}

export const giftTender = ({ code }, amount?) => ({ type: 'gift_card', code, amount });
export const cardTender = ({ token }) => ({ type: 'card', token });
export const order = (amount, tenders, more = {}) => ({ amount, currency: 'USD', tenders, ...more });
export const statusesOf = (answers) => answers.map(({ status }) => status).sort();

import { setTimeout as sleep } from 'node:timers/promises';
import { money, type Scenario } from './scenario';

/** Each refresh is a poll of the bank, and a difference must outlast a few seconds to become a break. */
const REFRESH_EVERY_MS = 500;

export const feedDisagrees: Scenario = {
  name: 'feed-disagrees',
  title: 'A bank feed that disagrees',
  watch: 'The reconciler finds an amount that is not the one in the books, and opens a break.',
  shop: 'books',
  async run(play) {
    const { admin } = play.town;
    const { api, id: storeId } = play.shop;
    const checkout = await play.pay(await play.customer(), 6473);
    const { paymentId: reference, amount } = checkout.tenders.find(({ type }) => type === 'card')!;
    if (!checkout.paid || !reference) throw new Error(`The sale was not paid: ${checkout.failureDetail}`);

    const account = (await api.get('/v1/accounts')).data.find(({ role }) => role === 'processor')!;
    const findBreak = async () => {
      await sleep(REFRESH_EVERY_MS);
      await api.post('/v1/accounts/{id}/refresh', { path: account });
      return (await api.get('/v1/breaks', { query: { reference } })).data[0];
    };

    const shown = amount - 900;
    await admin.put('/v1/sandbox/feed', { body: { storeId, rows: [{ reference, fault: 'amount', amount: shown }] } });
    play.say(`A card is charged ${money(amount)}, but the bank’s feed shows ${money(shown)}.`);
    const opened = await play.until('a break', findBreak);
    play.check(
      opened.status === 'open',
      'A break is open, for someone to look into. The books are left as they are.',
      checkout,
    );

    await play.linger(2);
    await admin.put('/v1/sandbox/feed', { body: { storeId } });
    play.say('The bank corrects its feed.');
    await play.until('the break to close', async () => (await findBreak())?.status !== 'open');
    play.check(true, 'The two agree again, and the break has closed by itself.');
  },
};

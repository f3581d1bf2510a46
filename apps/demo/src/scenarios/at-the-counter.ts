import { newIdempotencyKey } from '@holdfast/client';
import { CURRENCY } from '../seed';
import { orderNumber, pay } from '../till';
import { money, type Scenario } from './scenario';

export const sendItTwice: Scenario = {
  name: 'send-it-twice',
  title: 'Send it twice',
  watch: 'The till sends the same request again and again. Only one envelope leaves the shop.',
  shop: 'books',
  async run(play) {
    const customer = await play.customer();
    const request = {
      body: { ...play.splitOrder(customer, 5037), currency: CURRENCY },
      idempotencyKey: newIdempotencyKey(),
    };
    const send = () => play.shop.api.request('post', '/v1/checkouts', request);
    play.say('A double click: two requests with one idempotency key, at the same moment.');
    const [first, second] = await Promise.all([send(), send()]);
    play.check(first.body.id === second.body.id, 'Both are answered with the same checkout.');
    await play.linger();
    const third = await send();
    play.check(
      third.headers.get('idempotent-replayed') === 'true' && third.body.id === first.body.id,
      'A third, sent later, gets the stored answer, marked Idempotent-Replayed.',
    );
    await play.checkPaidOnce(customer, first.body);
  },
};

export const sharedGiftCard: Scenario = {
  name: 'shared-gift-card',
  title: 'Two checkouts, one gift card',
  watch: 'Two envelopes race for the same money. One comes back paid, and one declined.',
  shop: 'flowers',
  async run(play) {
    const [giftValue, amount] = [2500, 1803];
    const customer = await play.customer({ giftValue });
    play.say(`A gift card holds ${money(giftValue)}. Two people spend ${money(amount)} of it at the same moment.`);
    const spend = () =>
      pay(play.shop, { amount, reference: orderNumber(), tenders: [{ type: 'gift_card', code: customer.gift.code }] });
    const checkouts = await Promise.all([spend(), spend()]);
    await play.linger();
    const [paid, refused] = [checkouts.filter((each) => each.paid), checkouts.find((each) => !each.paid)];
    play.check(paid.length === 1, 'Exactly one is paid.', paid[0]);
    play.check(
      refused?.failureCode === 'insufficient_tender',
      'The other is declined, and nothing is held for it.',
      refused,
    );
    const { onGift } = await play.spentBy(customer);
    play.check(onGift === amount, `The card has ${money(giftValue - onGift)} left.`);
  },
};

export const declinedCard: Scenario = {
  name: 'declined-card',
  title: 'A declined card',
  watch: 'The bank says no, and the envelope goes back to return the gift value that it held.',
  shop: 'flowers',
  async run(play) {
    const [giftValue, balance, amount] = [2001, 312, 5003];
    const customer = await play.customer({ giftValue, balance });
    play.say(
      `An order of ${money(amount)}, with ${money(giftValue)} on a gift card and ${money(balance)} at the bank.`,
    );
    const checkout = await play.pay(customer, amount);
    const { onCard, onGift } = await play.spentBy(customer);
    await play.linger();
    play.check(checkout.failureCode === 'insufficient_funds' && onCard === 0, 'The bank declines its share.', checkout);
    play.check(
      onGift === 0,
      `When the till hears so, the gift card already has ${money(giftValue - onGift)} to spend again.`,
    );
  },
};

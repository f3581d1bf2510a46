import { money, type Scenario } from './scenario';
import { endStorm, raiseStorm } from './storm';

export const bankOutage: Scenario = {
  name: 'bank-outage',
  title: 'Bank outage',
  watch: 'A storm forms as the breaker opens. Sent payments wait; new ones are refused.',
  shop: 'books',
  async run(play) {
    const stranded = await raiseStorm(play);
    await play.linger();
    const customer = await play.customer();
    const checkout = await play.pay(customer, 4219);
    const { onCard, onGift } = await play.spentBy(customer);
    play.check(
      checkout.failureCode === 'bank_unavailable' && onCard + onGift === 0,
      'The next customer is refused at once, and keeps all of the gift card’s value.',
      checkout,
    );
    await play.linger(2);
    await endStorm(play, stranded);
  },
};

export const lostReplies: Scenario = {
  name: 'lost-replies',
  title: 'Lost replies',
  watch: 'The bank charges the card, but its answer is lost. The gateway asks, and never guesses.',
  shop: 'flowers',
  async run(play) {
    const customer = await play.customer();
    await play.setBank('drop_replies');
    play.say('The bank now does its work, and loses every answer.');
    const paying = play.pay(customer, 3748);
    const charged = await play.until('the bank to charge the card', async () => (await play.spentBy(customer)).onCard);
    play.say(
      `The bank has taken ${money(charged)}, and the gateway has not heard. It tries again, under the same key.`,
    );
    await play.until('the gateway to call the payment unknown', async () => {
      const { data } = await play.shop.api.get('/v1/payments', { query: { status: 'unknown' } });
      return data.length > 0;
    });
    play.say('The payment is now “unknown”: neither paid nor declined. The gift value stays held.');
    await play.linger();
    await play.setBank('normal');
    play.say('Answers get through again.');
    await play.checkPaidOnce(customer, await paying);
  },
};

export const offlinePlayback: Scenario = {
  name: 'offline-playback',
  title: 'Offline playback',
  watch: 'The bakery sells on through an outage. The mailbag fills, then empties into the bank.',
  shop: 'bakery',
  async run(play) {
    const stranded = await raiseStorm(play);
    await play.linger();
    const sales = [];
    for (const amount of [1425, 1890, 2345, 1675]) {
      const customer = await play.customer();
      sales.push({ customer, checkout: await play.pay(customer, amount) });
      await play.linger(0.3);
    }
    const queue = () => play.shop.api.get('/v1/offline/queue');
    const { depth, exposure } = await queue();
    play.check(
      sales.every(({ checkout }) => checkout.paid && checkout.tenders.some(({ offline }) => offline)),
      `${sales.length} small sales are approved without the bank. The mailbag holds ${depth} debits, worth ${money(exposure)}.`,
    );
    await play.linger(2);
    await endStorm(play, stranded);
    await play.until('the mailbag to empty', async () => (await queue()).depth === 0);
    const spent = await Promise.all(sales.map(({ customer }) => play.spentBy(customer)));
    play.check(
      sales.every(({ checkout }, index) => spent[index]!.onCard + spent[index]!.onGift === checkout.amount),
      'The mailbag is empty, and the bank has posted each debit once.',
      sales[0]?.checkout,
    );
  },
};

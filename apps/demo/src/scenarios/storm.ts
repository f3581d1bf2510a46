import type { Checkout } from '../till';
import type { Customer, Play } from './scenario';

/** Enough unanswered calls to open the breaker at the first timeout. */
const CROWD = 6;

interface Stranded {
  readonly customer: Customer;
  readonly paying: Promise<Checkout>;
}

/** Takes the bank down and waits for its breaker to open. It gives the payments that were caught on their way. */
export async function raiseStorm(play: Play): Promise<Stranded[]> {
  const customers = await Promise.all(Array.from({ length: CROWD }, () => play.customer()));
  await play.setBank('down');
  play.say(`The bank goes down, just as ${CROWD} customers pay. Their payments get no answer.`);
  const stranded: Stranded[] = [];
  for (const customer of customers) {
    stranded.push({ customer, paying: play.pay(customer, 1837 + stranded.length * 211) });
    await play.linger(0.15);
  }
  await play.until('the breaker to open', async () => !(await play.isBreakerClosed()));
  play.say('The breaker opens: nothing more is sent over the bridge.');
  return stranded;
}

export async function endStorm(play: Play, stranded: readonly Stranded[]): Promise<void> {
  await play.setBank('normal');
  play.say('The bank is back. The gateway asks it about each payment that got no answer.');
  const ends = await Promise.all(
    stranded.map(async ({ customer, paying }) => {
      const checkout = await paying;
      const { onCard, onGift } = await play.spentBy(customer);
      const isWhole = checkout.status !== 'processing' && onCard + onGift === (checkout.paid ? checkout.amount : 0);
      return { checkout, isWhole };
    }),
  );
  const paid = ends.filter(({ checkout }) => checkout.paid).length;
  play.check(
    ends.every(({ isWhole }) => isWhole),
    `Of those ${ends.length}, ${paid} paid in full and ${ends.length - paid} paid nothing. None paid in part, or twice.`,
    ends[0]?.checkout,
  );
}

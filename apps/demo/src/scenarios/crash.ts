import { followPulse } from './pulse';
import type { Play, Scenario } from './scenario';

/** Only points that every split checkout passes: one that stayed armed would go off under someone else's payment. */
const POINTS = [
  'gateway.after-bank-approval',
  'gateway.before-bank-call',
  'checkout.after-reserve',
  'checkout.after-card-answer',
  'checkout.after-gift-commit',
  'gift-card.before-commit',
  'gift-card.after-commit',
  'bank.before-commit',
  'bank.after-commit',
  'reconcile.before-ledger-posting',
  'reconcile.after-ledger-posting',
];
/** One replica is armed, and a payment may go through another. */
const MOST_PAYMENTS = 12;
/** The ledger is posted a moment after the checkout is answered. */
const AFTERMATH_MS = 500;

async function payUntilCrash(play: Play, point: string, service: string, heardAtMs: ReadonlyMap<string, number>) {
  const { admin } = play.town;
  const { data: points } = await admin.get('/v1/sandbox/crash-points');
  await play.until('a heartbeat', async () => heardAtMs.size > 0);
  let customer = await play.customer();
  const known = [...heardAtMs.keys()];
  await admin.post('/v1/sandbox/crashes', { body: { point }, retryForMs: 0 });
  play.say(
    `The ${service} service will kill itself at this point: ${points.find(({ name }) => name === point)?.description}`,
  );

  for (let payments = 1; ; payments++, customer = await play.customer()) {
    const checkout = await play.pay(customer, 5037);
    const endedAtMs = Date.now() + AFTERMATH_MS;
    const isReplaced = () => heardAtMs.size > known.length;
    await play.until('the service', async () => isReplaced() || known.every((one) => heardAtMs.get(one)! > endedAtMs));
    if (isReplaced() || payments === MOST_PAYMENTS) return { customer, checkout, hasCrashed: isReplaced() };
  }
}

export const crash: Scenario = {
  name: 'crash',
  title: 'A crash mid-payment',
  watch: 'A service that all stores share is killed. Its building goes dark, relights and carries on.',
  shop: 'books',
  points: POINTS,
  async run(play) {
    const { point = POINTS[0]! } = play;
    const service = point.slice(0, point.indexOf('.'));
    const listening = new AbortController();
    try {
      const pulse = await followPulse(play.town.admin, service, listening.signal);
      const { customer, checkout, hasCrashed } = await payUntilCrash(play, point, service, pulse);
      play.check(hasCrashed, 'The process died, and a new one has taken its place.');
      await play.checkPaidOnce(customer, checkout);
    } finally {
      listening.abort();
    }
  },
};

// The split checkout as a team would write it for a workflow engine: nine steps, each one prepared statement that is safe
// to repeat. In each, $1 is the checkout, $2 the stream, $3 the event's data, and `first` has a row only the first time.
import { createHash } from 'node:crypto';
import pg from 'pg';

const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  max: Number(process.env.POOL),
  idleTimeoutMillis: 0,
});
const UNIQUE_VIOLATION = '23505';

function step(stream, version, type, { writes, isDone }, valuesOf) {
  const name = `${stream} ${type}`;
  const text = `WITH ${writes}, logged AS (INSERT INTO events SELECT $2, ${version}, '${type}', $3 FROM first)
    SELECT EXISTS (SELECT FROM first) OR EXISTS (SELECT FROM ${isDone}) AS ok`;
  async function run(order) {
    const [data, ...more] = valuesOf(order);
    const query = { name, text, values: [order.id, `${stream}-${order.id}`, JSON.stringify(data), ...more] };
    const attempt = () =>
      pool.query(query).then(
        ({ rows }) => rows[0].ok,
        (error) => (error.code === UNIQUE_VIOLATION ? false : Promise.reject(error)),
      );
    // A second look settles a race with a duplicate.
    if (!(await attempt()) && !(await attempt())) throw new Error(`${name} was refused`);
    return true;
  }
  return { name, run };
}

const insert = (table, values, isSame = 'true') => ({
  writes: `first AS (INSERT INTO ${table} VALUES ($1, ${values}) ON CONFLICT DO NOTHING RETURNING 1)`,
  isDone: `${table} WHERE id = $1 AND ${isSame}`,
});

const hold = (kind) => ({
  writes: `taken AS (UPDATE ${kind}_accounts SET available = available - $5
      WHERE id = $4 AND available >= $5 AND NOT EXISTS (SELECT FROM ${kind}_holds WHERE id = $1) RETURNING 1),
    first AS (INSERT INTO ${kind}_holds SELECT $1, $4, $5, 'held' FROM taken RETURNING 1)`,
  isDone: `${kind}_holds WHERE id = $1`,
});

const move = (table, from, to, also = '') => ({
  writes: `first AS (UPDATE ${table} SET status = '${to}' ${also} WHERE id = $1 AND status = '${from}' RETURNING 1)`,
  isDone: `${table} WHERE id = $1 AND status <> '${from}'`,
});

function moveAndPost(table, from, to, lineCount) {
  const lines = Array.from(
    { length: lineCount },
    (_, line) => `(${line}, $${5 + 2 * line}::text, $${6 + 2 * line}::bigint)`,
  );
  const { writes, isDone } = move(table, from, to);
  const posting = `entry AS (INSERT INTO entries SELECT $2, $4 FROM first),
    posted AS (INSERT INTO postings SELECT $2, line.* FROM first, (VALUES ${lines}) AS line)`;
  return { writes: `${writes}, ${posting}`, isDone };
}

const transfer = (amount, currency, from, to) => [{ amount, currency }, currency, from, amount, to, -amount];

const STEPS = [
  step('checkout', 1, 'opened', insert('checkouts', `$4, $5, $3, 'open'`, 'request = $3'), (o) => [
    o.request,
    o.store,
    o.key,
  ]),
  step('gift', 1, 'held', hold('gift'), (o) => [{ card: o.giftCard, amount: o.gift }, o.giftCard, o.gift]),
  step('payment', 1, 'made', insert('payments', `$4, $5, $6, 'made'`), (o) => [
    { amount: o.rest },
    o.store,
    o.rest,
    o.currency,
  ]),
  step('card', 1, 'held', hold('card'), (o) => [{ card: o.bankCard, amount: o.rest }, o.bankCard, o.rest]),
  step('payment', 2, 'authorized', move('payments', 'made', 'authorized'), (o) => [{ amount: o.rest }]),
  step('gift', 2, 'taken', moveAndPost('gift_holds', 'held', 'taken', 2), (o) =>
    transfer(o.gift, o.currency, `gift:${o.giftCard}`, `store:${o.store}`),
  ),
  step('card', 2, 'taken', moveAndPost('card_holds', 'held', 'taken', 2), (o) =>
    transfer(o.rest, o.currency, `card:${o.bankCard}`, 'settlement'),
  ),
  step('payment', 3, 'captured', moveAndPost('payments', 'authorized', 'captured', 2), (o) =>
    transfer(o.rest, o.currency, 'receivable', `store:${o.store}`),
  ),
  step('checkout', 2, 'completed', move('checkouts', 'open', 'completed', ', reply = $3'), (o) => [replyTo(o)]),
];

function replyTo({ id, amount, currency, gift, rest }) {
  return { id, status: 'completed', amount, currency, gift, card: rest };
}

export function orderOf(key, request) {
  const id = createHash('sha256').update(`${request.store} ${key}`).digest('hex').slice(0, 32);
  return { id, key, request, rest: request.amount - request.gift, ...request };
}

/** `durably` is the engine's way of running one step. */
export async function checkout(order, durably) {
  for (const { name, run } of STEPS) await durably(name, () => run(order));
  return replyTo(order);
}

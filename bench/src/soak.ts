import { SERVICES } from '@holdfast/contracts';
import type { Stack, TestStore } from '@holdfast/testing';
import { equal } from 'node:assert/strict';
import { connect } from 'nats';
import { startHoldfast } from './holdfast';
import { median, printRow } from './report';
import { Scoreboard } from './trial';
import { residentMbOf } from './usage';

async function sumOverServices(stack: Stack, query: string): Promise<number> {
  const rows = await Promise.all(SERVICES.map((service) => stack.sql(service, `SELECT (${query})::float8 AS value`)));
  return rows.reduce((sum, [row]) => sum + (row.value as number), 0);
}

async function streamBytes(stack: Stack): Promise<number> {
  const { host, username, password } = new URL(stack.info().natsUrl);
  const nats = await connect({ servers: host, user: username, pass: password });
  const { storage } = await (await nats.jetstreamManager()).getAccountInfo();
  await nats.close();
  return storage;
}

async function printFootprint(stack: Stack): Promise<void> {
  const memory = stack.info().processes.flatMap(({ name, pid, url }) => (url ? [`${name} ${residentMbOf(pid)}`] : []));
  const [outbox, inbox] = await Promise.all(
    ['outbox', 'inbox'].map((table) => sumOverServices(stack, `SELECT count(*) FROM ${table}`)),
  );
  console.error(
    `  MB: ${memory.join(', ')}; rows: outbox ${outbox}, inbox ${inbox}; stream bytes ${await streamBytes(stack)}`,
  );
}

async function printReads(store: TestStore): Promise<void> {
  const { body: page } = await store.get('/v1/checkouts');
  const { id, amount, tenders } = page.data[0];
  const [{ last4, giftCardId }, { paymentId }] = tenders;
  const reads = {
    'first page of checkouts': '/v1/checkouts',
    'next page': `/v1/checkouts?cursor=${page.nextCursor}`,
    'by amount': `/v1/checkouts?amount=${amount}`,
    'by last four': `/v1/checkouts?last4=${last4}`,
    'by reference': '/v1/checkouts?reference=none',
    'by status': '/v1/checkouts?status=failed',
    summary: '/v1/checkouts/summary?period=month',
    timeline: `/v1/checkouts/${id}/timeline`,
    payments: '/v1/payments',
    'one payment': `/v1/payments/${paymentId}`,
    "a gift card's activity": `/v1/gift-cards/${giftCardId}/activity`,
    'gift card liability': '/v1/gift-cards/liability',
    'ledger balances': '/v1/ledger/balances',
    'ledger balances a minute ago': `/v1/ledger/balances?asOf=${new Date(Date.now() - 60_000).toISOString()}`,
    'ledger entries': '/v1/ledger/entries',
    breaks: '/v1/breaks',
  };
  printRow('read', 'median ms of 9', 'slowest');
  for (const [name, path] of Object.entries(reads)) {
    const timesMs: number[] = [];
    while (timesMs.length < 9) {
      const startedAtMs = performance.now();
      equal((await store.get(path)).status, 200, path);
      timesMs.push(performance.now() - startedAtMs);
    }
    printRow(name, median(timesMs).toFixed(1), Math.max(...timesMs).toFixed(1));
  }
}

/** Runs at the top rate until `target` checkouts are stored, then times reads and the audit. */
export async function soak(target: number): Promise<void> {
  const board = new Scoreboard();
  await board.on(startHoldfast(), async (trial, { stack, stores }) => {
    const sizeNow = () => sumOverServices(stack, 'SELECT pg_database_size(current_database())');
    const emptyBytes = await sizeNow();
    let stored = 0;
    for (let minute = 1; stored < target; minute++) {
      await trial(`minute ${minute}, from ${stored} stored`, {
        connections: 256,
        warmSeconds: minute === 1 ? 15 : 1,
        seconds: 59,
      });
      await printFootprint(stack);
      stored = (await stack.sql('checkout', 'SELECT sum(approved)::int AS count FROM outcomes_by_minute'))[0].count;
    }
    board.print();
    console.log(`${stored} checkouts stored, at ${Math.round(((await sizeNow()) - emptyBytes) / stored)} bytes each`);
    await printReads(stores[0]!);
    const startedAtMs = performance.now();
    const { body: audit } = await stack.admin.get('/v1/audit');
    console.log(`audit: ok ${audit.ok}, in ${Math.round((performance.now() - startedAtMs) / 1000)} s`);
  });
}

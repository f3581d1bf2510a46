import type { Schemas } from '@holdfast/client';
import type { Answer, Caller } from '@holdfast/testing';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from './random';
import type { World } from './world';

const ATTEMPT_LIMIT_MS = 30_000;
/** A request is stuck if it has no final answer this long after the last fault, or after this long in any case. */
const STUCK_MS = { healed: 90_000, always: 600_000 };
/** Longer than any pause, after which a request that got no answer can no longer be waiting inside the system. */
const DOUBT_MS = 10_000;

const isStored = ({ status }: Answer) => status === 200 || status === 201 || status === 402;

function isFinal({ status, body }: Answer): boolean {
  const isThrottled = status === 429 && !body?.checkout;
  return status !== 202 && status < 500 && !isThrottled && body?.code !== 'request_in_progress';
}

/** A client with bad habits: it sends a request twice at once, will not wait, and asks again what it was told. */
export class Client {
  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  /** Repeats a POST under one key until it has a final answer, and checks that the key never gets two. */
  async post(caller: Caller, path: string, body?: object | string, key: string = randomUUID()): Promise<Answer> {
    const { random, world } = this;
    const headers = random.chance(0.1) ? { prefer: `wait=${random.between(0, 1)}` } : undefined;
    let isInDoubt = false;
    const ask = () =>
      this.insist(
        `POST ${path}`,
        (signal) => caller.post(path, body, { key, headers, signal }),
        () => (isInDoubt = true),
      );

    const answers = await Promise.all(random.chance(0.1) ? [ask(), ask()] : [ask()]);
    if (random.chance(0.05)) answers.push(await ask());
    // A refusal is not stored, so an earlier copy that is still on its way may yet succeed.
    while (isInDoubt && !answers.some(isStored)) {
      isInDoubt = false;
      await sleep(DOUBT_MS);
      answers.push(await ask());
    }
    const [first, ...others] = answers.filter(isStored);
    for (const { text } of others)
      world.check(text === first!.text, () => `One key got two answers to POST ${path}: ${first!.text} and ${text}`);
    return first ?? answers.at(-1)!;
  }

  /** For requests that need no key. */
  send(caller: Caller, method: string, path: string, body?: object): Promise<Answer> {
    return this.insist(`${method} ${path}`, (signal) => caller.request(method, path, body, { signal }));
  }

  /** Polls the store's account at its processor, and gives its id. A new store may have none yet. */
  async refreshSettlement(store: Caller): Promise<string | undefined> {
    const accounts: Schemas['Account'][] = (await this.send(store, 'GET', '/v1/accounts')).body.data;
    const id = accounts.find(({ role }) => role === 'processor')?.id;
    if (id) await this.post(store, `/v1/accounts/${id}/refresh`);
    return id;
  }

  async *list<Item>(caller: Caller, path: string): AsyncGenerator<Item> {
    for (let cursor: string | null = ''; cursor !== null;) {
      const { status, body, text } = await this.send(
        caller,
        'GET',
        `${path}?limit=500${cursor && `&cursor=${cursor}`}`,
      );
      if (status !== 200) throw new Error(`GET ${path} gave ${text}`);
      yield* body.data as Item[];
      cursor = body.nextCursor as string | null;
    }
  }

  private async insist(
    what: string,
    attempt: (signal: AbortSignal) => Promise<Answer>,
    onDoubt?: () => void,
  ): Promise<Answer> {
    const startedAtMs = Date.now();
    for (let attempts = 0; ; attempts++) {
      const answer = await attempt(AbortSignal.timeout(ATTEMPT_LIMIT_MS)).catch(() => undefined);
      if (answer && isFinal(answer)) return answer;
      this.world.check(answer?.status !== 500, () => `${what} gave 500.`);
      if (!answer || answer.status >= 500) onDoubt?.();
      if (answer?.body?.nextAction) await this.answerChallenge(answer.body.nextAction.paymentId);
      const untilMs = Math.min(
        Math.max(startedAtMs, this.world.healedAtMs) + STUCK_MS.healed,
        startedAtMs + STUCK_MS.always,
      );
      if (Date.now() > untilMs) throw new Error(`${what} never ended; its last answer was ${answer?.text}`);
      await sleep(Math.random() * Math.min(2000, 100 * 2 ** attempts));
    }
  }

  private async answerChallenge(paymentId: string): Promise<void> {
    const outcome = this.world.random(paymentId).chance(0.7) ? 'pass' : 'fail';
    await this.send(this.world.admin, 'POST', `/v1/sandbox/challenges/${paymentId}`, { outcome });
  }
}

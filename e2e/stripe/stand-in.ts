import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { StripeAccount, StripeRefusal, type Params } from './account';

/** `hang` and `reset` do the work and lose the answer. `500` does the work, and is replayed under its key. The others do nothing. */
export type Fault = 'hang' | 'reset' | '500' | '429' | 'black_hole';

interface Reply {
  readonly status: number;
  readonly body: string;
}

const failure = (status: number, type: string, code?: string): Reply => ({
  status,
  body: JSON.stringify({ error: { type, code, message: code ?? type } }),
});

/** Stripe's HTTP layer on loopback: keys, idempotency and faults. Each secret key names an account. */
export class StripeStandIn {
  private readonly accounts = new Map<string, StripeAccount>();
  private readonly faults = new Map<StripeAccount, { request: RegExp; fault: Fault; times: number }[]>();
  private readonly replies = new Map<StripeAccount, Map<string, Reply & { request: string }>>();
  private readonly server = createServer((request, response) => void this.serve(request, response));

  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  /** Gives an account a new secret key, and revokes those that it had. */
  issueKey(account: StripeAccount): string {
    for (const [key, holder] of this.accounts) if (holder === account) this.accounts.delete(key);
    const key = `sk_test_${randomUUID().replaceAll('-', '')}`;
    this.accounts.set(key, account);
    return key;
  }

  /** `request` is matched against the method and the path. */
  fail(account: StripeAccount, request: RegExp, fault: Fault, times = 1): void {
    this.faults.set(account, [...(this.faults.get(account) ?? []), { request, fault, times }]);
  }

  heal(account: StripeAccount): void {
    this.faults.delete(account);
  }

  /** As Stripe may after 24 hours. */
  pruneKeys(account: StripeAccount): void {
    this.replies.delete(account);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = ({ status, body }: Reply) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(body);
    const { pathname, search } = new URL(request.url!, 'http://stand-in');
    const form = request.method === 'GET' ? search : await text(request);
    const account = this.accounts.get(request.headers.authorization?.slice('Bearer '.length) ?? '');
    if (!account) return send(failure(401, 'invalid_request_error'));

    const line = `${request.method} ${pathname}`;
    const planned = this.faults.get(account)?.find(({ request, times }) => times > 0 && request.test(line));
    if (planned) planned.times--;
    const fault = planned?.fault;
    if (fault === 'black_hole') return;
    if (fault === '429') return send(failure(429, 'invalid_request_error', 'rate_limit'));

    const replies = this.replies.get(account) ?? new Map<string, Reply & { request: string }>();
    this.replies.set(account, replies);
    const key = request.headers['idempotency-key'] as string | undefined;
    const earlier = key ? replies.get(key) : undefined;
    if (earlier && earlier.request !== line + form) return send(failure(400, 'idempotency_error'));
    let reply = earlier ?? run(account, line, Object.fromEntries(new URLSearchParams(form)));
    if (fault === '500') reply = failure(500, 'api_error');
    if (key && !earlier) replies.set(key, { ...reply, request: line + form });
    if (fault === 'reset') request.socket.resetAndDestroy();
    else if (fault !== 'hang') send(reply);
  }
}

function run(account: StripeAccount, line: string, params: Params): Reply {
  try {
    return { status: 200, body: JSON.stringify(account.handle(line, params)) };
  } catch (error) {
    if (!(error instanceof StripeRefusal)) throw error;
    return { status: error.status, body: JSON.stringify({ error: error.error }) };
  }
}

import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { Webhook } from 'standardwebhooks';
import { Agent, request } from 'undici';
import type { Outcome, WebhookBody } from './delivery.rules';
import type { Destinations } from './destinations';

const TIMEOUT_MS = 10_000;
const MAX_RESPONSE_BYTES = 64 * 1024;
const REFUSED = 'The address is private or link-local, so it was not contacted.';

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'The connection was refused.',
  ECONNRESET: 'The connection was cut before an answer came.',
  UND_ERR_SOCKET: 'The connection was cut before an answer came.',
  ENOTFOUND: 'The host name does not resolve.',
};

type Resolve = (hostname: string) => Promise<LookupAddress[]>;

export interface Parcel {
  readonly url: string;
  readonly webhookId: string;
  readonly body: WebhookBody;
  readonly secrets: readonly string[];
}

/** Signs and posts webhooks. It follows no redirect. */
export class Courier {
  private readonly agent: Agent;
  private readonly resolving = new Map<string, Promise<LookupAddress[]>>();

  constructor(
    private readonly destinations: Destinations,
    private readonly resolve: Resolve = (hostname) => lookup(hostname, { all: true }),
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    // The socket gets the very addresses that were checked, so a name cannot change its answer in between.
    const checkedLookup: LookupFunction = (hostname, _options, done) => {
      this.allowedAddressesOf(hostname).then(
        (addresses) => done(null, addresses),
        (error: Error) => done(error, []),
      );
    };
    this.agent = new Agent({
      connect: { lookup: checkedLookup, timeout: timeoutMs },
      autoSelectFamily: true,
      allowH2: false,
    });
  }

  async send({ url, webhookId, body, secrets }: Parcel): Promise<Outcome> {
    const startedAt = new Date();
    const timing = () => ({ startedAt: startedAt.toISOString(), durationMs: Date.now() - +startedAt });
    const text = JSON.stringify(body);
    const signal = AbortSignal.timeout(this.timeoutMs);
    try {
      // An address in the URL is never looked up.
      if (!this.destinations.allowsHostOf(url)) throw new Error(REFUSED);
      const response = await request(url, {
        dispatcher: this.agent,
        method: 'POST',
        signal,
        body: text,
        headers: {
          'content-type': 'application/json',
          'user-agent': 'Holdfast',
          'webhook-id': webhookId,
          'webhook-timestamp': String(Math.floor(+startedAt / 1000)),
          'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(webhookId, startedAt, text)).join(' '),
        },
      });
      // The status is the answer, whatever becomes of the body.
      await response.body.dump({ limit: MAX_RESPONSE_BYTES }).catch(() => undefined);
      const retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
      return { url, attempt: { ...timing(), responseStatus: response.statusCode }, retryAfterMs };
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      const cause = signal.aborted ? `No answer came within ${this.timeoutMs / 1000} s.` : CAUSES[code];
      return { url, attempt: { ...timing(), error: cause ?? (message || code).slice(0, 200) } };
    }
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async allowedAddressesOf(hostname: string): Promise<LookupAddress[]> {
    // The system resolver has few threads, and a name whose servers are dead must hold only one.
    const resolved =
      this.resolving.get(hostname) ?? this.resolve(hostname).finally(() => this.resolving.delete(hostname));
    this.resolving.set(hostname, resolved);
    const allowed = (await resolved).filter(({ address }) => this.destinations.allows(address));
    if (allowed.length === 0) throw new Error(REFUSED);
    return allowed;
  }
}

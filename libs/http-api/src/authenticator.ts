import { IdentitiesChanged, Identify, type Identity } from '@holdfast/contracts';
import type { Bus, Queries } from '@holdfast/messaging';
import type { Keyring } from '@holdfast/secrets';
import { LRUCache } from 'lru-cache';
import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from './problem';

export const SESSION_COOKIE = 'holdfast_session';

const FRESH_MS = 1000;
const OUTAGE_GRACE_MS = 5 * 60_000;
const SESSION = new RegExp(`(?:^|;\\s*)${SESSION_COOKIE}=([\\w-]+)`);

type Question = NonNullable<typeof Identify.request>;

interface Known {
  readonly identity: Identity;
  /** Until then it is used without asking. */
  freshUntilMs: number;
}

export function bearerKeyOf(headers: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** SameSite does not tell ports or sibling hosts apart, but another origin cannot add a header without our consent. */
export function requireOwnPage(headers: IncomingHttpHeaders): void {
  if (!headers['x-requested-with'])
    throw new Problem(
      403,
      'forbidden',
      'Signing in, and any change made with a session, needs the X-Requested-With header.',
    );
}

export function sessionTokenOf(headers: IncomingHttpHeaders): string | undefined {
  return SESSION.exec(headers.cookie ?? '')?.[1];
}

/** Asks the merchant service who holds a key. While that is away, keys that were seen lately keep working. */
export class Authenticator {
  private readonly known = new LRUCache<string, Known>({ max: 50_000, ttl: OUTAGE_GRACE_MS });
  private readonly asking = new Map<string, Promise<Identity | null>>();
  private readonly adminHash: string;
  private changes = 0;

  constructor(
    private readonly keyring: Keyring,
    adminKey: string,
    private readonly queries: Queries,
    bus: Bus,
  ) {
    this.adminHash = keyring.hash('api key', adminKey);
    bus.listen(IdentitiesChanged, () => {
      this.changes++;
      this.asking.clear();
      this.known.forEach((known) => (known.freshUntilMs = 0));
    });
  }

  async identify(headers: IncomingHttpHeaders, method: string): Promise<Identity> {
    const identity = await this.holderOf(headers, method);
    if (!identity) throw new Problem(401, 'unauthorized', 'The key or session is unknown, revoked or expired.');
    const storeId = headers['holdfast-store'];
    if (typeof storeId !== 'string' || storeId === identity.store?.id) return identity;
    const store = identity.role === 'admin' ? await this.storeOf(storeId) : undefined;
    if (!store) throw new Problem(404, 'not_found', 'Holdfast-Store names no such store.');
    return { ...identity, store };
  }

  async storeOf(storeId: string): Promise<Identity['store']> {
    return (await this.lookUp({ by: 'store', value: storeId }))?.store;
  }

  private holderOf(headers: IncomingHttpHeaders, method: string): Identity | Promise<Identity | null> {
    const key = bearerKeyOf(headers);
    if (key) {
      const value = this.keyring.hash('api key', key);
      return value === this.adminHash ? { keyId: 'admin', role: 'admin' } : this.lookUp({ by: 'key', value });
    }
    const session = sessionTokenOf(headers);
    if (!session) throw new Problem(401, 'unauthorized', 'Send a key, as in "Authorization: Bearer KEY".');
    if (method !== 'GET') requireOwnPage(headers);
    return this.lookUp({ by: 'session', value: this.keyring.hash('session', session) });
  }

  private lookUp(question: Question): Identity | Promise<Identity | null> {
    const name = `${question.by} ${question.value}`;
    const known = this.known.get(name);
    const freshForMs = known ? known.freshUntilMs - Date.now() : 0;
    if (known && freshForMs > FRESH_MS / 4) return known.identity;

    let answer = this.asking.get(name);
    if (!answer)
      this.asking.set(name, (answer = this.ask(name, question, known).finally(() => this.asking.delete(name))));
    // Asked a little early, so that a busy key never waits.
    return known && freshForMs > 0 ? known.identity : answer;
  }

  private async ask(name: string, question: Question, known: Known | undefined): Promise<Identity | null> {
    const [askedAtMs, changes] = [Date.now(), this.changes];
    try {
      const identity = await this.queries.ask(Identify, question, known ? 900 : 3000);
      if (identity)
        this.known.set(name, { identity, freshUntilMs: changes === this.changes ? askedAtMs + FRESH_MS : 0 });
      else this.known.delete(name);
      return identity;
    } catch (error) {
      if (!known) throw error;
      known.freshUntilMs = Date.now() + FRESH_MS;
      return known.identity;
    }
  }
}

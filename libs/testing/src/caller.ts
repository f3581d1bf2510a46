import { randomUUID } from 'node:crypto';

/** Tests read whatever JSON came back, and say what they expect of it themselves. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

export interface Answer<Body = Json> {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** Undefined unless the answer is JSON. */
  readonly body: Body;
  readonly text: string;
}

export interface CallOptions {
  /** The Idempotency-Key: a new one by default, none if null. */
  readonly key?: string | null;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/** Plain HTTP with one API key. Unlike the SDK it never repeats and never throws on a status, so tests see each answer. */
export class Caller {
  constructor(
    readonly url: string,
    readonly apiKey: string | undefined,
    private readonly headers: Readonly<Record<string, string>> = {},
  ) {}

  get(path: string, options?: CallOptions): Promise<Answer> {
    return this.request('GET', path, undefined, options);
  }

  post(path: string, body?: unknown, options?: CallOptions): Promise<Answer> {
    return this.request('POST', path, body, options);
  }

  put(path: string, body?: unknown, options?: CallOptions): Promise<Answer> {
    return this.request('PUT', path, body, options);
  }

  patch(path: string, body?: unknown, options?: CallOptions): Promise<Answer> {
    return this.request('PATCH', path, body, options);
  }

  delete(path: string, options?: CallOptions): Promise<Answer> {
    return this.request('DELETE', path, undefined, options);
  }

  /** A POST for setting a test up: gives the body, and throws unless the answer is 200 or 201. */
  async create(path: string, body?: unknown, options?: CallOptions): Promise<Json> {
    const answer = await this.post(path, body, options);
    if (answer.status > 201) throw new Error(`POST ${path} gave ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** A string or bytes go as they are, anything else as JSON. */
  async request(method: string, path: string, body?: unknown, options: CallOptions = {}): Promise<Answer> {
    const { key = method === 'GET' ? null : randomUUID(), signal } = options;
    const sent = new Headers(this.headers);
    if (this.apiKey) sent.set('authorization', `Bearer ${this.apiKey}`);
    if (key !== null) sent.set('idempotency-key', key);
    const isBytes = ArrayBuffer.isView(body);
    if (body !== undefined) sent.set('content-type', isBytes ? 'application/octet-stream' : 'application/json');
    for (const [name, value] of Object.entries(options.headers ?? {})) sent.set(name, value);

    const payload = isBytes || typeof body === 'string' ? (body as Uint8Array | string) : JSON.stringify(body);
    const response = await fetch(this.url + path, { method, headers: sent, body: payload, signal, redirect: 'manual' });
    const text = await response.text();
    const headers = Object.fromEntries(response.headers);
    const isJson = text !== '' && /^application\/(\w+\+)?json/.test(headers['content-type'] ?? '');
    return { status: response.status, headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
}

export class TestStore extends Caller {
  declare readonly apiKey: string;
  readonly id: string;
  readonly currency: string;
  private readonly bankId: string | undefined;

  constructor(
    private readonly admin: Caller,
    store: { id: string; apiKey: string; currency: string; bankId?: string },
  ) {
    super(admin.url, store.apiKey);
    this.id = store.id;
    this.currency = store.currency;
    this.bankId = store.bankId;
  }

  /** Gives the card, with its `id` and `code`. */
  giftCard(amount: number, extra: object = {}): Promise<Json> {
    return this.create('/v1/gift-cards', { amount, currency: this.currency, ...extra });
  }

  /** Gives a card at this store's bank, with its `id` and `token`. */
  bankCard(balance: number, extra: object = {}): Promise<Json> {
    const { currency, bankId } = this;
    return this.admin.create('/v1/bank/cards', { holder: 'Test Shopper', currency, balance, bankId, ...extra });
  }
}

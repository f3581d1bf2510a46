import {
  HoldfastError,
  newIdempotencyKey,
  type HoldfastClient,
  type Schemas,
  type SendOptions,
} from '@holdfast/client';
import { Folder } from './folder';
import { Policy } from './policy';
import { checkSale, checkText, type Outcome, type Sale, type StoredSale } from './sale';
import { SaleBook } from './sale-book';

const PLAYBACK_WIDTH = 8;
/** Rides out a dropped connection, without keeping a shopper waiting when Holdfast is gone. */
const RETRY_FOR_MS = 300;
const SYNC_WHILE_QUEUED_MS = 2000;

export interface TerminalOptions {
  /** With a key that may sell. */
  readonly client: HoldfastClient;
  /** Where the till keeps its queue and its list. It must outlive the process, and belong to one terminal. */
  readonly folder: string;
  readonly location?: string;
  /** How long a shopper waits for Holdfast; 5000 by default. */
  readonly timeoutMs?: number;
  /** 30000 by default. While sales are waiting, it tries every 2 s. */
  readonly syncEveryMs?: number;
  readonly onPlayedBack?: (sale: StoredSale, checkout: Schemas['Checkout']) => void;
  readonly onRejected?: (sale: StoredSale) => void;
}

export interface TerminalStatus {
  /** Approved here, and not yet played back. */
  readonly queued: number;
  readonly exposure: number;
  /** Attempts that the till gave up, and has yet to cancel. */
  readonly toCancel: number;
  readonly rejected: readonly StoredSale[];
  /** Absent until the first sync. */
  readonly currency?: string;
  readonly syncedAt?: string;
  /** Why the last sync failed, if it did. */
  readonly error?: Error;
}

/** The refusal says nothing about the sale itself, so a later try may succeed. */
function isPassing({ isOutcomeUnknown, status, code }: HoldfastError): boolean {
  return (
    isOutcomeUnknown || [401, 429].includes(status) || code.endsWith('_in_progress') || code === 'unexpected_answer'
  );
}

/** A till that keeps selling while Holdfast cannot be reached, and charges each sale once. */
export class Terminal {
  private readonly folder: Folder;
  private readonly book: SaleBook;
  private readonly policy: Policy;
  /** By key. Playback leaves these alone. */
  private readonly selling = new Map<string, Promise<Outcome>>();
  private syncing = Promise.resolve();
  private error: Error | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  private constructor(private readonly options: TerminalOptions) {
    checkText('location', options.location, 100);
    this.folder = new Folder(options.folder);
    try {
      this.book = new SaleBook(this.folder);
      this.policy = new Policy(this.folder, options.client);
    } catch (error) {
      this.folder.close();
      throw error;
    }
  }

  /** Opens with Holdfast away too, but not with a key that it refuses. Playback then goes on in the background. */
  static async open(options: TerminalOptions): Promise<Terminal> {
    const terminal = new Terminal(options);
    try {
      await terminal.policy.sync(terminal.patience);
    } catch (error) {
      terminal.error = error as Error;
      if (!(error instanceof HoldfastError && isPassing(error) && error.status !== 401)) {
        await terminal.close();
        throw error;
      }
    }
    terminal.syncLater(terminal.hasWork ? 0 : undefined);
    return terminal;
  }

  /** Hand the goods over only if `paid`. Bad input throws, as does a refusal such as `already_paid`. */
  async sell(sale: Sale): Promise<Outcome> {
    checkSale(sale);
    if (this.isClosed) throw new Error('the terminal is closed');
    const { amount, token, reference, shopperId, giftCards } = sale;
    const stored = {
      amount,
      token,
      reference,
      shopperId,
      currency: sale.currency.toUpperCase(),
      location: this.options.location,
      key: newIdempotencyKey(),
    };
    const { currency = stored.currency } = this.policy.synced ?? {};
    if (currency !== stored.currency) throw new TypeError(`currency must be ${currency}, in which this store trades`);

    const namesakes = this.namesakesOf(stored);
    if (namesakes.some(({ key }) => this.selling.has(key))) throw new Error(`${sale.reference} is being paid already`);
    const approved = namesakes.find(({ approvedAt, rejection }) => approvedAt && !rejection);
    if (approved && approved.amount !== sale.amount)
      throw new Error(`${sale.reference} was paid already, with ${approved.amount}`);
    if (approved) return { paid: true, offline: true, key: approved.key };

    const outcome = this.take(stored, giftCards);
    this.selling.set(stored.key, outcome);
    try {
      return await outcome;
    } finally {
      this.selling.delete(stored.key);
    }
  }

  /** Refreshes the list and plays back what waits, now. It never throws: the status has the error. */
  async sync(): Promise<TerminalStatus> {
    await (this.syncing = this.syncing.then(() => this.syncOnce()));
    return this.status();
  }

  status(): TerminalStatus {
    const { book, policy, error } = this;
    return {
      queued: book.queued.length,
      exposure: book.exposure,
      toCancel: this.toCancel.length,
      rejected: book.where(({ rejection }) => rejection),
      currency: policy.synced?.currency,
      syncedAt: policy.synced?.syncedAt,
      error,
    };
  }

  /** For a rejected sale: puts it back in the queue, or forgets it once a person has dealt with it. */
  async resolve(key: string, action: 'retry' | 'dismiss'): Promise<void> {
    const [sale] = this.book.where((sale) => sale.key === key && sale.rejection);
    if (!sale) throw new Error(`no rejected sale has the key ${key}`);
    await (action === 'retry' ? this.book.put({ ...sale, rejection: undefined }) : this.book.remove(key));
  }

  /** Waits for the sales under way. What is queued stays on disk for the next start. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await Promise.allSettled([this.syncing, ...this.selling.values()]);
    this.folder.close();
  }

  private get patience(): SendOptions {
    const { timeoutMs = 5000 } = this.options;
    const headers = { prefer: `wait=${Math.ceil(timeoutMs / 1000)}` };
    return { timeoutMs, retryForMs: Math.min(timeoutMs, RETRY_FOR_MS), headers };
  }

  private get toCancel(): StoredSale[] {
    return this.book.where(({ key, approvedAt, rejection }) => !approvedAt && !rejection && !this.selling.has(key));
  }

  private get hasWork(): boolean {
    return this.book.queued.length + this.toCancel.length > 0;
  }

  private namesakesOf({ key, reference, location }: StoredSale): StoredSale[] {
    if (reference === undefined) return [];
    return this.book.where(
      (other) => other.key !== key && other.reference === reference && other.location === location,
    );
  }

  /** An attempt that the till gave up may hold the reference, and would be canceled after it was taken for the payment. */
  private isBehindCancel(sale: StoredSale): boolean {
    return this.namesakesOf(sale).some(({ approvedAt, rejection }) => !approvedAt && !rejection);
  }

  private async take(sale: StoredSale, giftCards: Sale['giftCards'] = []): Promise<Outcome> {
    // First on disk, so that after a crash the attempt is canceled and not forgotten.
    await this.book.put(sale);
    if (this.isBehindCancel(sale)) await this.sync();
    const outcome = this.isBehindCancel(sale) ? undefined : await this.tryOnline(sale, giftCards);
    if (outcome) return outcome;

    if (giftCards.length > 0 || !sale.token) {
      const detail = 'Holdfast cannot be reached, and gift cards are never spent offline.';
      return { paid: false, code: 'bank_unavailable', reason: 'needs_gift_cards', detail };
    }
    const refusal = this.policy.refuse(sale.amount, sale.token, this.book.exposure);
    if (refusal) return { paid: false, ...refusal };
    await this.book.put({ ...sale, approvedAt: new Date().toISOString() });
    return { paid: true, offline: true, key: sale.key };
  }

  /** Undefined means that the outcome is unknown. */
  private async tryOnline(
    { key, token, ...order }: StoredSale,
    giftCards: NonNullable<Sale['giftCards']>,
  ): Promise<Outcome | undefined> {
    const tenders: Schemas['TenderOffer'][] = giftCards.map(({ code, pin }) => ({ type: 'gift_card', code, pin }));
    if (token) tenders.push({ type: 'card', token });
    try {
      const body = { ...order, tenders };
      const checkout = await this.options.client.post('/v1/checkouts', { ...this.patience, idempotencyKey: key, body });
      if (checkout.status === 'requires_action')
        return {
          paid: false,
          code: 'card_declined',
          detail: 'The card asks for a 3-D Secure step, which a till cannot show.',
        };
      if (!checkout.paid) return undefined;
      await this.book.remove(key);
      return { paid: true, offline: false, checkout };
    } catch (error) {
      if (!(error instanceof HoldfastError)) throw error;
      if (error.isOutcomeUnknown || error.code === 'unexpected_answer') return undefined;
      await this.book.remove(key);
      if (!error.problem.checkout) throw error;
      return { paid: false, code: error.code, detail: error.message };
    }
  }

  private syncLater(pauseMs?: number): void {
    const { syncEveryMs = 30_000 } = this.options;
    const dueAtMs = Date.now() + syncEveryMs;
    const wake = () => {
      if (this.hasWork || this.error || Date.now() >= dueAtMs) void this.sync().then(() => this.syncLater());
      else this.timer?.refresh();
    };
    if (!this.isClosed) this.timer = setTimeout(wake, pauseMs ?? Math.min(syncEveryMs, SYNC_WHILE_QUEUED_MS)).unref();
  }

  private async syncOnce(): Promise<void> {
    if (this.isClosed) return;
    try {
      await this.policy.sync(this.patience);
      await this.settleAll(this.toCancel);
      await this.settleAll(
        this.book.queued.filter((sale) => !this.selling.has(sale.key) && !this.isBehindCancel(sale)),
      );
      this.error = undefined;
    } catch (error) {
      this.error = error as Error;
    }
  }

  private async settleAll(sales: StoredSale[]): Promise<void> {
    const errors: unknown[] = [];
    const work = async () => {
      for (let sale; errors.length === 0 && !this.isClosed && (sale = sales.shift());)
        await this.settle(sale).catch((error: unknown) => errors.push(error));
    };
    await Promise.all(Array.from({ length: PLAYBACK_WIDTH }, work));
    if (errors.length > 0) throw errors[0];
  }

  /** Plays an approved sale back, or cancels an attempt. One that Holdfast has not finished stays for the next round. */
  private async settle(sale: StoredSale): Promise<void> {
    const { client, onPlayedBack, onRejected } = this.options;
    const { key, approvedAt, token = '', rejection, ...order } = sale;
    const options = {
      ...this.patience,
      headers: { prefer: 'wait=1' },
      idempotencyKey: `${key}:${approvedAt ? 'playback' : 'cancel'}`,
    };
    let checkout: Schemas['Checkout'];
    try {
      checkout = await (approvedAt
        ? client.post('/v1/offline/sales', { ...options, body: { ...order, attemptKey: key, token, approvedAt } })
        : client.post('/v1/checkouts/cancellations', { ...options, body: { idempotencyKey: key } }));
    } catch (error) {
      if (!(error instanceof HoldfastError)) throw error;
      if (error.code.endsWith('_in_progress')) return;
      if (isPassing(error)) throw error;
      const rejected = { ...sale, rejection: { code: error.code, detail: error.message } };
      await this.book.put(rejected);
      return onRejected?.(rejected);
    }
    if (checkout.status === 'processing' || checkout.status === 'requires_action') return;
    await this.book.remove(key);
    if (approvedAt) onPlayedBack?.(sale, checkout);
  }
}

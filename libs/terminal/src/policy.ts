import { HoldfastError, type HoldfastClient, type SendOptions } from '@holdfast/client';
import { refuseOffline, type OfflineRefusal, type TillLimits } from '@holdfast/stand-in';
import { createHash } from 'node:crypto';
import type { Folder } from './folder';

const FILE = 'policy';

interface Synced {
  readonly storeId: string;
  readonly currency: string;
  readonly limits: TillLimits | null;
  readonly listed: readonly string[];
  readonly cursor?: string;
  readonly syncedAt: string;
}

/** The till's copy of its limits and of the list of lost and stolen cards. */
export class Policy {
  synced: Synced | undefined;
  private storeId: string | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly client: HoldfastClient,
  ) {
    [this.synced] = folder.readAll<Synced>(FILE);
  }

  refuse(amount: number, token: string, exposure: number): OfflineRefusal | undefined {
    const { limits, listed = [], syncedAt = '' } = this.synced ?? {};
    const isListed = listed.includes(createHash('sha256').update(token).digest('hex'));
    // A clock that was set back must not make the list look fresh.
    const listAgeMs = this.synced ? Math.abs(Date.now() - Date.parse(syncedAt)) : Infinity;
    return refuseOffline({ amount, isListed, exposure, listAgeMs }, limits);
  }

  async sync(options: SendOptions): Promise<void> {
    try {
      await this.save(await this.fetch(options));
    } catch (error) {
      // A till whose key is revoked could never play its sales back.
      const isShutOut = error instanceof HoldfastError && (error.status === 401 || error.status === 403);
      if (isShutOut && this.synced) await this.save({ ...this.synced, limits: null });
      throw error;
    }
  }

  private async fetch(options: SendOptions): Promise<Synced> {
    const storeId = (this.storeId ??= (await this.client.get('/v1/session', options)).store?.id);
    if (!storeId) throw new Error('a terminal needs the key of a store, or the admin key with a store to act for');
    if (this.synced && this.synced.storeId !== storeId)
      throw new Error(`this terminal's folder belongs to the store ${this.synced.storeId}, not to ${storeId}`);

    const syncedAt = new Date().toISOString();
    const listed = new Set(this.synced?.listed);
    for (let cursor = this.synced?.cursor; ;) {
      const page = await this.client.get('/v1/offline/policy', { ...options, query: { cursor } });
      for (const fingerprint of page.listed) listed.add(fingerprint);
      cursor = page.nextCursor;
      if (!page.hasMore)
        return { storeId, currency: page.currency, limits: page.limits, listed: [...listed], cursor, syncedAt };
    }
  }

  private save(synced: Synced): Promise<void> {
    this.synced = synced;
    return this.folder.write(FILE, synced);
  }
}

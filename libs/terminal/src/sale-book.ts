import type { Folder } from './folder';
import type { StoredSale } from './sale';

const PREFIX = 'sale-';

/** The sales that are not settled yet, a file each, oldest first. */
export class SaleBook {
  private readonly sales = new Map<string, StoredSale>();

  constructor(private readonly folder: Folder) {
    const stored = folder.readAll<StoredSale>(PREFIX);
    for (const sale of stored.sort((a, b) => (a.approvedAt ?? '').localeCompare(b.approvedAt ?? '')))
      this.sales.set(sale.key, sale);
  }

  where(isWanted: (sale: StoredSale) => unknown): StoredSale[] {
    return [...this.sales.values()].filter(isWanted);
  }

  get queued(): StoredSale[] {
    return this.where(({ approvedAt, rejection }) => approvedAt && !rejection);
  }

  get exposure(): number {
    return this.queued.reduce((total, { amount }) => total + amount, 0);
  }

  /** It counts at once, so that concurrent sales cannot pass the allowance together. */
  async put(sale: StoredSale): Promise<void> {
    const before = this.sales.get(sale.key);
    this.sales.set(sale.key, sale);
    try {
      await this.folder.write(PREFIX + sale.key, sale);
    } catch (error) {
      if (before) this.sales.set(sale.key, before);
      else this.sales.delete(sale.key);
      throw error;
    }
  }

  async remove(key: string): Promise<void> {
    await this.folder.remove(PREFIX + key);
    this.sales.delete(key);
  }
}

import { createHash } from 'node:crypto';

/** The same seed gives the same choices. Each actor has its own, so that timing cannot change what it chooses. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  /** From 0 up to 1. */
  next(): number {
    return createHash('sha256').update(`${this.seed} ${this.draws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  weighted<Item extends { readonly weight: number }>(items: readonly Item[]): Item {
    let left = this.next() * items.reduce((total, { weight }) => total + weight, 0);
    return items.find(({ weight }) => (left -= weight) < 0)!;
  }
}

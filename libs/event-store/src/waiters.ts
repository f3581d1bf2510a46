import { isRefusal, type Refusal } from '@holdfast/rules';
import type { Batch } from './batch';
import type { Answer, RequestWork } from './request';

export interface Waiter {
  readonly work: RequestWork;
  readonly untilMs: number;
  checkedAtMs: number;
  readonly resolve: (answer: Answer | Refusal) => void;
}

/** Requests that are committed but not finished, by the stream that they wait for. */
export class Waiters {
  private readonly byResource = new Map<string, Waiter[]>();
  size = 0;

  add(waiter: Waiter): void {
    const { resourceId } = waiter.work.request;
    this.byResource.set(resourceId, [...this.of(resourceId), waiter]);
    this.size++;
  }

  of(resourceId: string): readonly Waiter[] {
    return this.byResource.get(resourceId) ?? [];
  }

  all(): Waiter[] {
    return [...this.byResource.values()].flat();
  }

  touchedBy(batch: Batch): Waiter[] {
    const touched: Waiter[] = [];
    if (this.size === 0) return touched;
    for (const drafts of batch.workspace.drafts.values()) for (const id of drafts.keys()) touched.push(...this.of(id));
    return touched;
  }

  /** Takes a committed answer, and lets the caller go if it is final. */
  update(waiter: Waiter, answer: Answer | Refusal): void {
    if (isRefusal(answer) || !answer.isPending) return this.release(waiter, answer);
    waiter.work.latest = answer;
  }

  release(waiter: Waiter, answer: Answer | Refusal = waiter.work.latest!): void {
    const { resourceId } = waiter.work.request;
    const waiters = this.of(resourceId);
    if (!waiters.includes(waiter)) return;
    if (waiters.length === 1) this.byResource.delete(resourceId);
    else
      this.byResource.set(
        resourceId,
        waiters.filter((other) => other !== waiter),
      );
    this.size--;
    waiter.resolve(answer);
  }
}

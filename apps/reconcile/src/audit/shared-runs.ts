/** Lets any number of callers share a costly task, of which one runs at a time. */
export class SharedRuns<Result> {
  private running: Promise<Result> | undefined;
  private next: Promise<Result> | undefined;
  private last: { result: Result; endedAtMs: number } | undefined;

  constructor(private readonly task: () => Promise<Result>) {}

  /** From a run that begins after this call: one that is under way may have passed what the caller just did. */
  fresh(): Promise<Result> {
    if (!this.running) return this.next ?? this.start();
    const begin = () => {
      this.next = undefined;
      return this.start();
    };
    return (this.next ??= this.running.then(begin, begin));
  }

  /** From a run that ended at most this long ago, or else from the one under way. */
  recent(maxAgeMs: number): Promise<Result> {
    if (this.last && Date.now() - this.last.endedAtMs <= maxAgeMs) return Promise.resolve(this.last.result);
    return this.running ?? this.fresh();
  }

  private start(): Promise<Result> {
    return (this.running = this.task()
      .then((result) => (this.last = { result, endedAtMs: Date.now() }).result)
      .finally(() => (this.running = undefined)));
  }
}

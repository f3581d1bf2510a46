import type { JobWorker } from '@holdfast/event-store';
import type { CustomTransportStrategy } from '@nestjs/microservices';
import { InvokingServer, JOBS } from './handlers';

/** Hands the methods marked with OnJob to the worker. */
export class JobStrategy extends InvokingServer implements CustomTransportStrategy {
  override transportId = JOBS;

  constructor(private readonly worker: JobWorker) {
    super();
  }

  listen(ready: () => void): void {
    for (const [kind, { extras }] of this.messageHandlers) {
      this.worker.handle(kind, {
        concurrency: Number(extras?.concurrency),
        run: (payload, run) => this.invoke(kind, payload, run),
      });
    }
    this.worker.start();
    ready();
  }

  close(): Promise<void> {
    return this.worker.stop();
  }
}

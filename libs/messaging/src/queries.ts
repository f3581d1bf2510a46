import type { Query } from '@holdfast/contracts';
import { Unavailable } from '@holdfast/event-store';
import { ClientNats } from '@nestjs/microservices';
import { firstValueFrom, timeout } from 'rxjs';
import { natsOptionsOf } from './nats-options';
import { querySubject } from './subjects';

/** Asks other services questions that change nothing. An answer is at most 1 MB. */
export class Queries {
  private readonly client: ClientNats;

  constructor(natsUrl: string) {
    this.client = new ClientNats({ ...natsOptionsOf(natsUrl) });
  }

  /** Throws Unavailable if no answer comes. */
  async ask<Request, Answer>(
    { service, type }: Query<Request, Answer>,
    request: NoInfer<Request>,
    timeoutMs = 3000,
  ): Promise<Answer> {
    try {
      return await firstValueFrom(
        this.client.send<Answer>(querySubject(service, type), request).pipe(timeout(timeoutMs)),
      );
    } catch (cause) {
      throw new Unavailable(`The ${service} service did not answer.`, { cause });
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

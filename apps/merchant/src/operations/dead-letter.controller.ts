import { operationsOf, SERVICES } from '@holdfast/contracts';
import {
  change,
  Choice,
  noContent,
  pageBounds,
  pageOf,
  PageOf,
  PageQuery,
  Route,
  Text,
  Time,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { Queries } from '@holdfast/messaging';
import { notFound } from '@holdfast/rules';
import { Controller } from '@nestjs/common';

class DeadLetter {
  @Text() id!: string;
  @Choice(SERVICES) service!: string;
  @Choice(['message', 'job']) kind!: string;
  @Text() type!: string;
  @Text({ nullable: true }) storeId!: string | null;
  @Text({ description: 'The checkout or other resource that waits for it.' }) correlationId!: string;
  @Text({ max: 1000 }) error!: string;
  @Time() createdAt!: string;
}

@Controller()
export class DeadLetterController {
  constructor(private readonly queries: Queries) {}

  @Route('GET', '/v1/dead-letters', {
    summary: 'List the messages and jobs that were parked',
    access: 'admin',
    query: PageQuery,
    returns: PageOf(DeadLetter),
  })
  async list({ query }: Call<undefined, PageQuery>): Promise<Page<DeadLetter>> {
    const { before, fetch: limit } = pageBounds(query);
    const letters = await Promise.all(
      SERVICES.map((service) => this.queries.ask(operationsOf(service).deadLetters, { before, limit })),
    );
    return pageOf(
      letters.flat().sort((a, b) => (a.id < b.id ? 1 : -1)),
      query,
      ({ id }) => id,
      (letter) => letter,
    );
  }

  @Route('POST', '/v1/dead-letters/:id/retry', {
    summary: 'Run a dead letter again; if it fails it is parked anew',
    access: 'admin',
    status: 204,
  })
  async retry({ id }: Call): Promise<Change> {
    const retried = await Promise.all(
      SERVICES.map((service) => this.queries.ask(operationsOf(service).retryDeadLetter, { id })),
    );
    return change({
      resourceId: id,
      command: { decide: () => (retried.includes(true) ? [] : notFound('dead letter')) },
      reply: noContent,
    });
  }
}

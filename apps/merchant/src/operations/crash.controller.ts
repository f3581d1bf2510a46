import { operationsOf, SERVICES } from '@holdfast/contracts';
import { PageOf, Problem, Route, Text, type Call, type Page } from '@holdfast/http-api';
import { Queries } from '@holdfast/messaging';
import { Controller } from '@nestjs/common';

class CrashPoint {
  @Text() name!: string;
  @Text() service!: string;
  @Text() description!: string;
}

class Crash {
  @Text({ max: 100, description: 'The name of a crash point.' }) point!: string;
}

@Controller()
export class CrashController {
  constructor(private readonly queries: Queries) {}

  @Route('GET', '/v1/sandbox/crash-points', {
    summary: 'List the points at which a service can be made to crash',
    access: 'admin',
    returns: PageOf(CrashPoint),
  })
  async list(): Promise<Page<CrashPoint>> {
    const points = await Promise.all(
      SERVICES.map((service) => this.queries.ask(operationsOf(service).crashPoints, {})),
    );
    return { data: points.flat(), nextCursor: null };
  }

  @Route('POST', '/v1/sandbox/crashes', {
    summary: 'Make a service kill itself the next time it passes a point',
    description: 'With several replicas, one of them is armed.',
    access: 'admin',
    body: Crash,
    status: 201,
    returns: Crash,
  })
  async arm({ body: { point } }: Call<Crash>): Promise<Crash> {
    const service = SERVICES.find((name) => point.startsWith(`${name}.`));
    if (service && (await this.queries.ask(operationsOf(service).armCrash, { point }))) return { point };
    throw Problem.invalid('point', 'must be a name from /v1/sandbox/crash-points');
  }
}

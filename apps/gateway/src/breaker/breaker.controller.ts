import { Choice, PageOf, Route, Text, Time, type Page } from '@holdfast/http-api';
import { Controller } from '@nestjs/common';
import { BREAKER_STATES } from './breaker.rules';
import { Breakers } from './breakers';

class Breaker {
  @Text({ description: "A bank's id, or `stripe:` and a store's id." }) bankId!: string;
  @Choice(BREAKER_STATES) state!: (typeof BREAKER_STATES)[number];
  @Time() since!: string;
}

@Controller()
export class BreakerController {
  constructor(private readonly breakers: Breakers) {}

  @Route('GET', '/v1/breakers', {
    summary: 'List the circuit breakers',
    description: 'One for the default bank, and one for each other that has been used since the gateway started.',
    access: 'admin',
    returns: PageOf(Breaker),
  })
  list(): Page<Breaker> {
    return { data: this.breakers.list(), nextCursor: null };
  }
}

import { isOutage, Unavailable } from '@holdfast/event-store';
import { invalidField, notFound, type Refusal, type RefusalKind } from '@holdfast/rules';
import { log } from '@holdfast/telemetry';
import type { FastifyReply } from 'fastify';
import { STATUS_CODES } from 'node:http';

const STATUS_OF: Record<RefusalKind, number> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  stale: 412,
  unprocessable: 422,
  throttled: 429,
};

/** An RFC 9457 document. `retryAfterSeconds` among the extra members also sets Retry-After. */
export function problemDocument(status: number, code: string, detail: string, extra?: Refusal['extra']): object {
  return { type: 'about:blank', title: STATUS_CODES[status], status, code, detail, ...extra };
}

/** Thrown by a route to answer with a problem document. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly extra?: Refusal['extra'],
  ) {
    super(detail);
  }

  static of({ refused, code, detail, extra }: Refusal): Problem {
    return new Problem(STATUS_OF[refused], code, detail, extra);
  }

  static invalid(field: string, message: string): Problem {
    return Problem.of(invalidField(field, message));
  }
}

export function found<Value>(value: Value | null | undefined, noun: string): Value {
  if (value === null || value === undefined) throw Problem.of(notFound(noun));
  return value;
}

/** A store trades in one currency. */
export function requireCurrency(store: { currency: string }, currency: string): void {
  if (currency !== store.currency)
    throw new Problem(400, 'currency_mismatch', `This store trades in ${store.currency}, not ${currency}.`);
}

/** A card number has 13 to 19 digits, and no token looks like one. */
export function requireToken(field: string, token: string): void {
  if (/^(?:[ -]*\d){13,19} *$/.test(token)) throw Problem.invalid(field, 'must be a token, never a card number');
}

function problemOf(error: unknown, traceId?: string): Problem {
  if (error instanceof Problem) return error;
  if (isOutage(error)) {
    const cause = error instanceof Unavailable ? error.message : 'The database is away.';
    return new Problem(
      503,
      'unavailable',
      `${cause} Repeat the request, with the same Idempotency-Key if it has one.`,
      { retryAfterSeconds: 1 },
    );
  }
  // Fastify and Nest refuse some requests before any route sees them.
  const {
    statusCode,
    status = statusCode,
    message = '',
  } = (error ?? {}) as { statusCode?: number; status?: number; message?: string };
  if (status === 404) return new Problem(404, 'not_found', 'No such route.');
  if (status && status >= 400 && status < 500) return new Problem(status, 'invalid_request', message);
  log.error({ err: error, traceId }, 'a request failed');
  return new Problem(
    500,
    'internal_error',
    'Something went wrong on our side. It is safe to repeat the request with the same Idempotency-Key.',
  );
}

export function sendProblem(reply: FastifyReply, error: unknown, traceId?: string): void {
  const { status, code, message, extra } = problemOf(error, traceId);
  if (extra?.retryAfterSeconds) reply.header('retry-after', extra.retryAfterSeconds);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  reply
    .status(status)
    .type('application/problem+json')
    .send(JSON.stringify(problemDocument(status, code, message, extra)));
}

import { log } from '@holdfast/telemetry';
import type { LoggerService } from '@nestjs/common';

/** Nest's start-up chatter is left out; its warnings and errors join our log. */
export const NEST_LOGGER: LoggerService = {
  log: () => undefined,
  warn: (message: unknown) => log.warn(String(message)),
  error: (message: unknown) => log.error({ err: message }, 'Nest reported an error'),
};

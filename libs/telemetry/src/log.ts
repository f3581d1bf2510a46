import { pino, stdTimeFunctions } from 'pino';

/** JSON lines on standard output. Pass errors as `err`, and never a request body, a code or a key. */
export const log = pino({
  level: process.env.LOG_LEVEL ?? 'info',
  timestamp: stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: {
    // Database errors carry their statement's parameters and the refused row, which have no place in a log.
    err: (error: unknown) =>
      error instanceof Error
        ? { type: error.name, message: error.message, stack: error.stack }
        : { message: String(error) },
  },
});

import { log } from '@holdfast/telemetry';

const STOP_LIMIT_MS = 20_000;

/** Drains and exits on SIGTERM or SIGINT. Whatever does not finish in time is recovered like a crash. */
export function stopOnSignal(drain: () => Promise<void>): void {
  let isStopping = false;
  const stop = () => {
    if (isStopping) return;
    isStopping = true;
    setTimeout(() => process.exit(1), STOP_LIMIT_MS);
    drain().then(
      () => process.exit(0),
      (err: unknown) => {
        log.error({ err }, 'stopping failed');
        process.exit(1);
      },
    );
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
}

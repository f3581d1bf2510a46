import { log } from '@holdfast/telemetry';

/** Runs a task now and then again after each pause, until the returned function is called. A run of failures is logged once. */
export function repeat(name: string, pauseMs: number, task: () => unknown): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let isFailing = false;
  const run = async () => {
    try {
      await task();
      isFailing = false;
    } catch (err) {
      if (!isFailing && !isStopped) log.warn({ err }, `${name} failed, and will be tried again`);
      isFailing = true;
    }
    if (!isStopped) timer = setTimeout(() => void run(), pauseMs).unref();
  };
  void run();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

import type { Origin, Runner } from '@holdfast/event-store';
import { Problem } from '@holdfast/http-api';
import { isRefusal, type Command, type Streams } from '@holdfast/rules';

/** Sandbox routes take no Idempotency-Key, so they run their commands by themselves. */
export async function sandboxChange<View>(
  runner: Runner,
  command: Command,
  origin: Origin,
  view: (streams: Streams) => View,
): Promise<View> {
  const result = await runner.run(command, origin, view);
  if (isRefusal(result)) throw Problem.of(result);
  return result;
}

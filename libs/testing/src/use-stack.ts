import { Caller } from './caller';
import { launch, type Launched, type LaunchOptions } from './launch';
import { Stack } from './stack';

type Hook = (run: () => Promise<void>, timeoutMs: number) => void;
declare const beforeAll: Hook;
declare const afterAll: Hook;

const HOOK_LIMIT_MS = 240_000;

async function joinSharedStack(): Promise<Launched> {
  const { status, text } = await new Caller(process.env.SHARED_STACK_STARTER!, undefined).get('/');
  if (status !== 200) throw new Error(text);
  return { dataDir: text, output: () => '', stop: () => Promise.resolve() };
}

/** For the top of a test file or a `describe`. All files share one system, unless they ask for their own. */
export function useStack({ own, ...options }: LaunchOptions & { own?: boolean } = {}): Stack {
  if (!own && Object.keys(options).length > 0) throw new Error('The shared stack takes no options: add own: true.');
  const stack = new Stack();
  beforeAll(async () => void stack.attach(await (own ? launch(options) : joinSharedStack())), HOOK_LIMIT_MS);
  afterAll(() => stack.stop(), HOOK_LIMIT_MS);
  return stack;
}

import { HoldfastError } from '@holdfast/client';

/** Names a file's hints as the command line does. */
export function inOptionWords(text: string): string {
  return text
    .replaceAll('dateOrder=', '--date-order ')
    .replace(/\baccount=/g, '--bank-account ')
    .replace(/\b(decimal|encoding|columns|sign)=/g, '--$1 ');
}

export function explain(error: unknown): never {
  if (!(error instanceof HoldfastError)) throw error;
  if (error.code === 'store_required')
    throw new Error("say which store with --store ID, or give a store's key with --key");
  throw new Error(inOptionWords(error.problem.detail));
}

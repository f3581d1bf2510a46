import { v7 } from 'uuid';

/** An id that sorts by the time it was made, such as `chk_0199…`. */
export function newId(prefix: string): string {
  return `${prefix}_${v7().replaceAll('-', '')}`;
}

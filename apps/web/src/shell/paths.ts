/** Takes the id of a checkout, or of a card payment. */
export function inspectorPath(storeId: string, id: string): string {
  return `/inspect/${encodeURIComponent(storeId)}/${encodeURIComponent(id)}`;
}

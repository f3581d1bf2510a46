import type { Schemas } from '@holdfast/client';

const LOOKS = {
  processing: ['warn', 'Processing'],
  requires_action: ['warn', 'Needs action'],
  authorized: ['', 'Authorized'],
  completed: ['good', 'Paid'],
  failed: ['bad', 'Failed'],
  canceled: ['', 'Canceled'],
} as const;

export function CheckoutBadge({ checkout: { status, tenders } }: { checkout: Schemas['Checkout'] }) {
  const [tone, text] = LOOKS[status];
  const isOffline = status === 'completed' && tenders.some(({ offline }) => offline);
  return <span className={`badge ${tone}`}>{isOffline ? 'Paid offline' : text}</span>;
}

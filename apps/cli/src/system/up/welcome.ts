import { randomUUID } from 'node:crypto';

/** What the demo app tells of its sample data. */
export interface Samples {
  readonly storeKey: string;
  readonly giftCode: string;
  readonly cardToken: string;
  readonly currency: string;
}

async function signInLink(url: string, key: string): Promise<string | undefined> {
  const response = await fetch(`${url}/v1/sign-in-links`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'idempotency-key': randomUUID(), 'content-type': 'application/json' },
    body: '{}',
  });
  return response.ok ? url + ((await response.json()) as { path: string }).path : undefined;
}

function curl(url: string, key: string, body: object): string {
  return [
    `  curl ${url}`,
    `-H 'Authorization: Bearer ${key}'`,
    `-H 'Idempotency-Key: ${randomUUID()}'`,
    `-H 'Content-Type: application/json'`,
    `-d '${JSON.stringify(body)}'`,
  ].join(' \\\n    ');
}

export async function welcomeText(
  { url, adminKey, jaegerUrl }: { url: string; adminKey: string; jaegerUrl?: string },
  dataDir: string,
  samples?: Samples,
): Promise<string> {
  const link = await signInLink(url, adminKey).catch(() => undefined);
  const facts = {
    'Sign in (once)': link,
    'API reference': `${url}/docs`,
    Traces: jaegerUrl,
    'Store key': samples?.storeKey,
    'Admin key': `adminKey in ${dataDir}/holdfast.json`,
    Logs: `${dataDir}/logs`,
  };
  const lines = [
    `Holdfast is ready at ${url}`,
    '',
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `  ${label.padEnd(16)}${value}` : [])),
  ];
  if (samples) {
    const tenders = [
      { type: 'gift_card', code: samples.giftCode },
      { type: 'card', token: samples.cardToken },
    ];
    const order = { amount: 5037, currency: samples.currency, tenders };
    lines.push('', 'Pay one order with a gift card and a bank card:', '');
    lines.push(curl(`${url}/v1/checkouts`, samples.storeKey, order));
  }
  return ['', ...lines, '', 'Ctrl-C stops it.'].join('\n');
}

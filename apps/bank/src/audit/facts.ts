import { streamFacts, type FactSet } from '@holdfast/audit';

export const FACTS: Record<string, FactSet> = {
  charges: streamFacts({
    prefix: 'pay',
    from: `charges t, json_to_record(t.state -> 'deal') AS deal ("merchantId" text, currency text)`,
    labels: ['deal."merchantId"', 'deal.currency'],
    amounts: { captured: 't.captured', kept: 't.captured - t.returned', held: 't.held' },
  }),
};

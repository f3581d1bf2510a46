import type { RecordedEvent } from '@holdfast/contracts';
import { formatDuration } from '../shell/format';

const CHARGES = ['CardCharged', 'HoldCaptured', 'OfflineDebitPosted'];

const charged = (count: number) => ['never charged', 'charged once'][count] ?? `charged ${count} times`;

/** What the events show of work that was tried again or played back, a sentence for each. */
export function repeatsIn(events: readonly RecordedEvent[]): string[] {
  const repeats = events.flatMap((event, index) => {
    const { service, type, cause, data, time } = event;
    if (service !== 'gateway') return [];
    const before = events.slice(0, index).findLast((other) => other.service === service && other.time < time);
    const waited = formatDuration(Date.parse(time) - Date.parse(before?.time ?? time));
    const tries = typeof data.retries === 'number' ? `${data.retries + 1} attempts` : 'several attempts';
    if (type === 'PaymentOutcomeUnknown')
      return `After ${tries} in ${waited} with no answer, the outcome was called unknown.`;
    if (type === 'PlaybackStarted') return `The debit was played back after ${waited} in the offline queue.`;
    const isFirstOfCommit = events.find((other) => other.service === service && other.time === time) === event;
    const wasRetried = cause === 'RetryProcessor' || data.retries !== undefined;
    return wasRetried && isFirstOfCommit ? `The bank’s answer took ${tries} under one key, and ${waited}.` : [];
  });
  const atBank = events.filter(({ service }) => service === 'bank');
  if (repeats.length > 0 && atBank.length > 0)
    repeats.push(
      `By the bank’s own log, the card was ${charged(atBank.filter(({ type }) => CHARGES.includes(type)).length)}.`,
    );
  return repeats;
}

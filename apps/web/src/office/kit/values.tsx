import { use, useState } from 'react';
import { Link } from 'wouter';
import { formatMoney, formatTime, inWords } from '../../shell/format';
import { useKeys } from './directory';
import { officePath, StoreContext } from './scope';

const TONES: Readonly<Record<string, readonly string[]>> = {
  good: [
    'completed',
    'captured',
    'succeeded',
    'active',
    'enabled',
    'normal',
    'passed',
    'resolved',
    'closed',
    'up_to_date',
  ],
  warn: [
    'processing',
    'requires_action',
    'authorized',
    'pending',
    'unknown',
    'queued',
    'frozen',
    'open',
    'slow',
    'flaky',
    'needs_confirmation',
    'staging',
  ],
  bad: ['failed', 'partially_failed', 'declined', 'lost', 'stolen', 'down', 'failing', 'drop_replies'],
};

/** The section that shows what an id with each prefix names. */
const SECTIONS: Readonly<Record<string, string>> = {
  chk: 'checkouts',
  pay: 'payments',
  gc: 'gift-cards',
  whe: 'webhooks',
  whd: 'deliveries',
  brk: 'breaks',
};

export function label(name: string): string {
  return inWords(name).replace(/^./, (letter) => letter.toUpperCase());
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString()} ${noun}${number === 1 ? '' : 's'}`;
}

/** Ids begin with their time, so it is the end that tells them apart. */
export function shortId(id: string): string {
  return id.replace(/^([a-z]+_)\w{12,}(\w{6})$/, '$1…$2');
}

export function Status({ of }: { of: string }) {
  const tone = Object.keys(TONES).find((name) => TONES[name]!.includes(of)) ?? '';
  return <span className={`badge ${tone}`}>{label(of)}</span>;
}

export function Money({ amount, currency, isSigned }: { amount: number; currency?: string; isSigned?: boolean }) {
  const text = formatMoney(amount, currency ?? use(StoreContext)!.currency);
  return isSigned && amount > 0 ? <span className="amount gain">+{text}</span> : <span className="amount">{text}</span>;
}

/** In the store's time zone, as its date filters are. */
export function When({ time }: { time: string }) {
  const timeZone = use(StoreContext)?.timeZone;
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return (
    <time dateTime={time} title={`${formatTime(time, timeZone)} ${timeZone ?? ''}`}>
      {date.toLocaleString(undefined, {
        year,
        month: 'short',
        day: 'numeric',
        hour: 'numeric',
        minute: '2-digit',
        timeZone,
      })}
    </time>
  );
}

export function KeyName({ id }: { id: string | null | undefined }) {
  const key = useKeys(use(StoreContext)?.id).data?.find((each) => each.id === id);
  if (!id) return <span className="muted">Automatic</span>;
  if (id === 'admin') return <span>Admin key</span>;
  return <span title={key ? `${key.role} key ending in ${key.last4}` : id}>{key?.name ?? shortId(id)}</span>;
}

/** An id, as a link where there is a page for it. */
export function Reference({ id, storeId = use(StoreContext)?.id }: { id: string; storeId?: string | null }) {
  const section = SECTIONS[id.slice(0, id.indexOf('_'))];
  const text = <code title={id}>{shortId(id)}</code>;
  return section && storeId ? <Link href={officePath(storeId, section, id)}>{text}</Link> : text;
}

/** A code or key that is shown once. */
export function Secret({ name, value }: { name: string; value: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = () =>
    void navigator.clipboard.writeText(value).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <>
      <div className="secret">
        <output aria-label={name}>{value}</output>
        {isSecureContext && (
          <button type="button" className="button small" onClick={copy}>
            {isCopied ? 'Copied' : 'Copy'}
          </button>
        )}
      </div>
      <p className="muted">Keep it now: it is not shown again.</p>
    </>
  );
}

/** A calendar date, which belongs to no time zone. */
export function Day({ date }: { date: string }) {
  return (
    <time dateTime={date}>
      {new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: 'UTC' })}
    </time>
  );
}

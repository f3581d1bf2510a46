import type { DemoState } from '@holdfast/contracts';
import { Link } from 'wouter';
import { HEIGHT, SITES, WIDTH, type Place } from './map';

interface Signpost {
  readonly place: Place;
  readonly size: readonly [width: number, height: number];
  readonly text: string;
  readonly href: string;
}

function signpostsOf(shops: DemoState['shops'] | undefined): Signpost[] {
  const office = (storeId: string | undefined, section: string) =>
    storeId ? `/office/${storeId}/${section}` : '/office';
  const { bakery, books, flowers } = shops ?? {};
  return [
    {
      place: 'gift-card',
      size: [68, 58],
      text: 'Gift cards: holds value, then takes it or gives it back',
      href: office(books, 'gift-cards'),
    },
    {
      place: 'checkout',
      size: [86, 86],
      text: 'Checkout: sees that every tender is taken, or none',
      href: office(books, 'checkouts'),
    },
    { place: 'merchant', size: [50, 52], text: 'Merchant: stores, keys and webhooks', href: '/office/stores' },
    {
      place: 'gateway',
      size: [66, 58],
      text: 'Gateway: asks the bank, and never guesses',
      href: office(books, 'payments'),
    },
    { place: 'mailbag', size: [24, 28], text: 'Mailbag: payments approved offline', href: office(bakery, 'offline') },
    { place: 'bank', size: [78, 76], text: 'Bank: simulated, and breakable', href: '/office/banks' },
    {
      place: 'bakery',
      size: [58, 54],
      text: 'Bakery: approves small sales offline',
      href: office(bakery, 'checkouts'),
    },
    { place: 'books', size: [58, 54], text: 'Books: a demo store', href: office(books, 'checkouts') },
    { place: 'flowers', size: [58, 54], text: 'Flowers: a demo store', href: office(flowers, 'checkouts') },
    { place: 'stall', size: [48, 42], text: 'Your shop: stands for every store of your own', href: '/office/stores' },
    {
      place: 'reconcile',
      size: [62, 56],
      text: 'Reconcile: compares the books with the bank',
      href: office(books, 'breaks'),
    },
  ];
}

const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;

/** Makes each building a link that says what it is for. */
export function Signposts({ shops }: { shops?: DemoState['shops'] }) {
  return (
    <nav aria-label="Buildings">
      {signpostsOf(shops).map(({ place, size: [width, height], text, href }) => {
        const { x, y } = SITES[place];
        const style = {
          left: percent(x - width / 2, WIDTH),
          top: percent(y - height, HEIGHT),
          width: percent(width, WIDTH),
          height: percent(height, HEIGHT),
        };
        return (
          <Link key={place} href={href} className={`signpost ${x > WIDTH / 2 ? 'east' : ''}`} style={style}>
            <span>{text}</span>
          </Link>
        );
      })}
    </nav>
  );
}

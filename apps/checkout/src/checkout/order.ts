import type { SoldGiftCard } from '@holdfast/contracts';
import { bareKey, Problem, requireCurrency, requireToken, type Call } from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { digestGiftCode, digestGiftPin, newGiftCode, type Keyring } from '@holdfast/secrets';
import { traceIdOf } from '@holdfast/telemetry';
import type { CreateCheckout, SaleLabels, TenderOffer } from './checkout.dto';
import { isCard, isGift, type OfferedTender } from './checkout.rules';
import type { OrderRequest } from './requests.rules';

const MAX_GIFT_CARDS = 10;

const FIELDS: Record<TenderOffer['type'], { required: (keyof TenderOffer)[]; optional: string[] }> = {
  gift_card: { required: ['type', 'code'], optional: ['pin', 'amount'] },
  card: { required: ['type', 'token'], optional: [] },
  external: { required: ['type', 'method', 'amount'], optional: [] },
};

function offeredOf(keyring: Keyring, storeId: string, offer: TenderOffer, index: number): OfferedTender {
  const { type, code, pin, token, method, amount } = offer;
  const { required, optional } = FIELDS[type];
  const missing = required.find((name) => offer[name] === undefined);
  if (missing) throw Problem.invalid(`tenders[${index}].${missing}`, `is required for the type ${type}`);
  const stray = Object.keys(offer).find((name) => !optional.includes(name) && !required.includes(name as 'type'));
  if (stray) throw Problem.invalid(`tenders[${index}].${stray}`, `is not a field of the type ${type}`);

  if (type === 'external') return { type, method: method!, amount: amount! };
  if (type === 'card') return (requireToken(`tenders[${index}].token`, token!), { type, token: token! });
  const { codeHash } = digestGiftCode(keyring, storeId, code!);
  return { type, codeHash, pinHash: pin && digestGiftPin(keyring, codeHash, pin), amount };
}

function tendersOf(keyring: Keyring, storeId: string, offers: readonly TenderOffer[]): OfferedTender[] {
  const tenders = offers.map((offer, index) => offeredOf(keyring, storeId, offer, index));
  if (tenders.filter(isCard).length > 1) throw Problem.invalid('tenders', 'must have at most one card');
  if (tenders.filter(isGift).length > MAX_GIFT_CARDS)
    throw Problem.invalid('tenders', `must have at most ${MAX_GIFT_CARDS} gift cards`);
  const hashes = tenders.map((tender) => tender.type === 'gift_card' && tender.codeHash);
  const repeat = hashes.findIndex((hash, index) => hash && hashes.indexOf(hash) < index);
  if (repeat >= 0) throw Problem.invalid(`tenders[${repeat}].code`, 'must not repeat an earlier gift card');
  return tenders;
}

function requirePrice({ amount, currency, cartId, cartVersion }: CreateCheckout): void {
  if (cartId && !cartVersion) throw Problem.invalid('cartVersion', 'is required with cartId');
  if (cartId) return;
  if (cartVersion) throw Problem.invalid('cartId', 'is required with cartVersion');
  if (!amount) throw Problem.invalid('amount', 'is required without cartId');
  if (!currency) throw Problem.invalid('currency', 'is required without cartId');
}

/** What every order takes from its request and its store. */
export function orderBasics(keyring: Keyring, call: Call<unknown>, attemptKey: string, labels: SaleLabels = {}) {
  const { id: storeId, currency, terms } = call.store;
  const { reference, location, shopperId } = labels;
  return {
    currency,
    terms,
    traceId: traceIdOf(call.origin('').traceparent),
    attemptHash: keyring.hash('attempt', `${storeId} ${bareKey(attemptKey)}`),
    reference,
    claimHash: reference && keyring.hash('reference', `${storeId}\0${location ?? ''}\0${reference}`),
    location,
    shopperId,
  };
}

/** Gift card codes go no further than this: the order has their hashes. `codes` are those of the cards that it sells. */
export function orderOf(keyring: Keyring, call: Call<CreateCheckout>): { order: OrderRequest; codes: string[] } {
  const { body, store } = call;
  const { amount, currency = store.currency, cartId, cartVersion, capture = 'automatic', issueGiftCards = [] } = body;
  requirePrice(body);
  requireCurrency(store, currency);
  const codes = issueGiftCards.map(newGiftCode);
  const sold = issueGiftCards.map<SoldGiftCard>(({ amount }, index) => ({
    giftCardId: newId('gc'),
    amount,
    ...digestGiftCode(keyring, store.id, codes[index]!),
  }));
  const order = {
    amount,
    capture,
    tenders: tendersOf(keyring, store.id, body.tenders),
    ...orderBasics(keyring, call, call.idempotencyKey, body),
    cartId,
    cartVersion,
    sold: sold.length > 0 ? sold : undefined,
  };
  return { order, codes };
}

import type { StoreProfile } from '@holdfast/contracts';
import { Runner } from '@holdfast/event-store';
import {
  change,
  created,
  found,
  given,
  madeBetween,
  ok,
  paged,
  PageOf,
  Problem,
  requireCurrency,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, isRefusal, type Command, type Streams } from '@holdfast/rules';
import { Keyring, newGiftCode } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { cardOpenedBy, lookUp } from '../guess/guess.rules';
import {
  AdjustGiftCard,
  CashedOutGiftCard,
  CashOutGiftCard,
  GiftCard,
  GiftCardBatch,
  GiftCardQuery,
  GiftCardReason,
  IssueGiftCard,
  IssueGiftCards,
  LoadGiftCard,
  LookUpGiftCard,
  NewGiftCard,
  ReplaceGiftCard,
  UpdateGiftCard,
} from './card.dto';
import { CardRow } from './card.entity';
import { Cards, cardView, fundsOf } from './card.rules';
import { expiryOf } from '../expiry/expiry-of';
import { credentialsOf } from './credentials';
import { adjustCard, cashOutCard, changeExpiry, issueCards, loadCard, replaceCard, setFrozen } from './programme.rules';

const location = (id: string) => `/v1/gift-cards/${id}`;
const rowView = (row: CardRow): GiftCard => cardView(row.state, row, Date.now());

function viewIn(streams: Streams, id: string): GiftCard {
  return cardView(existing(streams.get(Cards, id)), fundsOf(streams, id), Date.now());
}

function changeCard(id: string, command: Command, answer = ok): Change {
  return change({ resourceId: id, command, reply: (streams, id) => answer(viewIn(streams, id)) });
}

function newCard(id: string, code: string, command: Command): Change {
  const reply = (streams: Streams, id: string) => created(viewIn(streams, id));
  return change({ resourceId: id, command, reply, location, secrets: { code } });
}

function termsOf(store: StoreProfile, body: IssueGiftCard) {
  const { amount, currency, funding = 'purchased', expiresAt, reference } = body;
  requireCurrency(store, currency);
  return { amount, currency, funding, expiresAt: expiryOf(store, expiresAt), reference };
}

@Controller()
export class GiftCardController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly runner: Runner,
  ) {}

  @Route('POST', '/v1/gift-cards', {
    summary: 'Issue a gift card',
    description: 'To sell one at a till, use issueGiftCards in a checkout.',
    access: 'manage',
    body: IssueGiftCard,
    returns: NewGiftCard,
  })
  issue({ store, body }: Call<IssueGiftCard>): Change {
    const { code = newGiftCode(), pin } = body;
    const id = newId('gc');
    const card = { id, ...termsOf(store, body), ...credentialsOf(this.keyring, store.id, code, pin) };
    return newCard(id, code, issueCards([card]));
  }

  @Route('POST', '/v1/gift-cards/bulk', {
    summary: 'Issue many gift cards of one amount, all or none',
    access: 'manage',
    body: IssueGiftCards,
    returns: GiftCardBatch,
  })
  issueMany({ store, body }: Call<IssueGiftCards>): Change {
    const { count, amount } = body;
    const batchId = newId('gcb');
    const terms = { ...termsOf(store, body), batchId };
    const codes = Array.from({ length: count }, newGiftCode);
    const cards = codes.map((code) => ({ id: newId('gc'), ...terms, ...credentialsOf(this.keyring, store.id, code) }));
    return change({
      resourceId: batchId,
      command: issueCards(cards),
      // The commit that issues the cards also stores this reply, so a repeat never comes here.
      reply: (streams) =>
        created({ batchId, count, total: count * amount, cards: cards.map(({ id }) => viewIn(streams, id)) }),
      secrets: { codes },
      reveal: (batch, { codes }) => ({
        ...batch,
        cards: (batch as GiftCardBatch).cards.map((card, index) => ({ ...card, code: codes[index] })),
      }),
    });
  }

  @Route('POST', '/v1/gift-cards/lookup', {
    summary: 'Find a gift card by its code',
    description: 'A wrong code or PIN gives 404 gift_card_not_found, and too many give 429 too_many_attempts.',
    access: 'read',
    isKeyless: true,
    body: LookUpGiftCard,
    returns: GiftCard,
  })
  async lookUp(call: Call<LookUpGiftCard>): Promise<GiftCard> {
    const { code, pin, shopperId } = call.body;
    const presented = credentialsOf(this.keyring, call.store.id, code, pin);
    const asker = { storeId: call.store.id, keyId: call.identity.keyId, shopperId };
    const result = await this.runner.run(lookUp(asker, presented), call.origin(newId('lkp')), (streams) => {
      const card = cardOpenedBy(streams, presented);
      return card && viewIn(streams, card.id);
    });
    if (isRefusal(result)) throw Problem.of(result);
    if (!result) throw new Problem(404, 'gift_card_not_found', 'No gift card has that code, or its PIN is wrong.');
    return result;
  }

  @Route('GET', '/v1/gift-cards', {
    summary: 'List gift cards',
    access: 'read',
    query: GiftCardQuery,
    returns: PageOf(GiftCard),
  })
  list({ store, query }: Call<undefined, GiftCardQuery>): Promise<Page<GiftCard>> {
    const { last4, status, funding, reference, batchId, importId } = query;
    const filters = given({ last4: last4?.toUpperCase(), status, funding, reference, batchId, importId });
    const select = this.database.createQueryBuilder(CardRow, 'card').where({ storeId: store.id, ...filters });
    return paged(madeBetween(select, 'gc', query, store.timeZone), query, rowView);
  }

  @Route('GET', '/v1/gift-cards/:id', { summary: 'Get a gift card', access: 'read', returns: GiftCard })
  async get({ id, store }: Call): Promise<GiftCard> {
    return rowView(found(await this.database.manager.findOneBy(CardRow, { id, storeId: store.id }), 'gift card'));
  }

  @Route('PATCH', '/v1/gift-cards/:id', {
    summary: "Change or remove a gift card's expiry",
    access: 'manage',
    body: UpdateGiftCard,
    returns: GiftCard,
  })
  update({ id, store, body: { expiresAt, reason } }: Call<UpdateGiftCard>): Change {
    if (expiresAt === undefined) throw Problem.invalid('expiresAt', 'is required');
    return changeCard(id, changeExpiry(id, expiryOf(store, expiresAt), reason));
  }

  @Route('POST', '/v1/gift-cards/:id/loads', {
    summary: 'Add value to a gift card',
    access: 'manage',
    body: LoadGiftCard,
    returns: GiftCard,
  })
  load({ id, body: { amount, funding = 'purchased', reason } }: Call<LoadGiftCard>): Change {
    return changeCard(id, loadCard(id, amount, funding, reason), created);
  }

  @Route('POST', '/v1/gift-cards/:id/adjustments', {
    summary: "Correct a gift card's balance, with a reason",
    access: 'manage',
    body: AdjustGiftCard,
    returns: GiftCard,
  })
  adjust({ id, body: { amount, reason } }: Call<AdjustGiftCard>): Change {
    return changeCard(id, adjustCard(id, amount, reason), created);
  }

  @Route('POST', '/v1/gift-cards/:id/freeze', {
    summary: 'Stop a gift card from paying',
    description: 'Value that is held already can still be captured, and refunds still reach the card.',
    access: 'manage',
    status: 200,
    body: GiftCardReason,
    returns: GiftCard,
  })
  freeze({ id, body }: Call<GiftCardReason>): Change {
    return changeCard(id, setFrozen(id, true, body.reason));
  }

  @Route('POST', '/v1/gift-cards/:id/unfreeze', {
    summary: 'Let a frozen gift card pay again',
    access: 'manage',
    status: 200,
    body: GiftCardReason,
    returns: GiftCard,
  })
  unfreeze({ id, body }: Call<GiftCardReason>): Change {
    return changeCard(id, setFrozen(id, false, body.reason));
  }

  @Route('POST', '/v1/gift-cards/:id/cash-out', {
    summary: "Record that a gift card's value was paid out in cash",
    access: 'manage',
    status: 200,
    body: CashOutGiftCard,
    returns: CashedOutGiftCard,
  })
  cashOut({ id, body: { amount, reason } }: Call<CashOutGiftCard>): Change {
    return change({
      resourceId: id,
      command: cashOutCard(id, amount, reason),
      reply: (streams, id) => ok({ ...viewIn(streams, id), amount: streams.get(Cards, id)?.lastCashOut }),
    });
  }

  @Route('POST', '/v1/gift-cards/:id/replace', {
    summary: 'Replace a lost gift card',
    description: 'Gives a new card with the balance. The old code stops working, and later refunds go to the new card.',
    access: 'manage',
    body: ReplaceGiftCard,
    returns: NewGiftCard,
  })
  replace({ id, store, body: { code = newGiftCode(), pin, reason } }: Call<ReplaceGiftCard>): Change {
    const successorId = newId('gc');
    const credentials = credentialsOf(this.keyring, store.id, code, pin);
    return newCard(successorId, code, replaceCard(id, successorId, credentials, reason));
  }
}

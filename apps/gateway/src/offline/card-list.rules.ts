import { defineAggregate, type Command } from '@holdfast/rules';

const LIST_ID = 'lost-and-stolen';

export interface ListedCard {
  readonly reason: 'lost' | 'stolen';
  readonly position: number;
}

/** Hands out positions under one lock, so that they commit in order and a till's cursor skips none. */
export const CardLists = defineAggregate<{ length: number }, { type: 'CardListExtended' }>({
  name: 'card-list',
  table: 'card_lists',
  evolve: (_list, _event, { version }) => ({ length: version }),
});

/** Each stream's id is the fingerprint of a card's token. */
export const ListedCards = defineAggregate<ListedCard, { type: 'CardListed' } & ListedCard>({
  name: 'listed-card',
  table: 'listed_cards',
  evolve: (_card, { reason, position }) => ({ reason, position }),
  columns: ({ position }) => ({ position }),
});

export function listCard(fingerprint: string, reason: ListedCard['reason']): Command {
  return {
    needs: [ListedCards.byId(fingerprint), CardLists.byId(LIST_ID)],
    decide(streams) {
      if (streams.get(ListedCards, fingerprint)) return [];
      const position = (streams.get(CardLists, LIST_ID)?.length ?? 0) + 1;
      return [
        CardLists.append(LIST_ID, { type: 'CardListExtended' }),
        ListedCards.append(fingerprint, { type: 'CardListed', reason, position }),
      ];
    },
  };
}

import { CREATED, CREATED_BY } from '../kit/columns';
import { List } from '../kit/list';
import { Facts, Page, Section } from '../kit/page';
import { Loaded, useGet } from '../kit/queries';
import { usePaths } from '../kit/scope';
import { label, Money, Reference, When } from '../kit/values';
import { GiftCardActions } from './gift-card-actions';

export function GiftCard({ id }: { id: string }) {
  const pathOf = usePaths();
  const query = useGet('/v1/gift-cards/{id}', { path: { id } });
  return (
    <Loaded query={query}>
      {(card) => (
        <Page
          title={`Gift card ${card.last4}`}
          status={card.status}
          back={['Gift cards', pathOf('gift-cards')]}
          actions={<GiftCardActions card={card} />}
        >
          <Facts
            kind="figures"
            of={{
              Available: <Money amount={card.available} />,
              Held: <Money amount={card.held} />,
              Balance: <Money amount={card.balance} />,
            }}
          />
          <Section title="Activity">
            <List
              name="Activity"
              route="/v1/gift-cards/{id}/activity"
              id={id}
              columns={[
                { name: 'What', cell: ({ type }) => label(type) },
                {
                  name: 'Why',
                  isExtra: true,
                  cell: ({ reason, checkoutId, otherGiftCardId: cause = checkoutId }) => (
                    <>
                      {reason} {cause && <Reference id={cause} />}
                    </>
                  ),
                },
                CREATED_BY,
                CREATED,
                {
                  name: 'Change',
                  isEnd: true,
                  cell: ({ amount }) => amount !== 0 && <Money amount={amount} isSigned />,
                },
                { name: 'Balance', isEnd: true, cell: ({ balance }) => <Money amount={balance} /> },
              ]}
              empty={['No activity']}
            />
          </Section>
          <Section title="Details">
            <Facts
              of={{
                Id: <code>{id}</code>,
                Kind: label(card.funding),
                Reference: card.reference,
                Expires: card.expiresAt ? <When time={card.expiresAt} /> : 'Never',
                PIN: card.hasPin ? 'Required' : 'None',
                'Sold in': card.checkoutId && <Reference id={card.checkoutId} />,
                Replaces: card.replaces && <Reference id={card.replaces} />,
                'Replaced by': card.replacedBy && <Reference id={card.replacedBy} />,
              }}
            />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}

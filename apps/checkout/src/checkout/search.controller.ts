import type { ServiceName } from '@holdfast/contracts';
import { readTimeline } from '@holdfast/event-store';
import {
  found,
  given,
  madeBetween,
  mergedTimeline,
  paged,
  PageOf,
  Route,
  Timeline,
  type Call,
  type Page,
} from '@holdfast/http-api';
import { Queries } from '@holdfast/messaging';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Checkout, CheckoutFilter } from './checkout.dto';
import { CheckoutRow } from './checkout.entity';
import { checkoutView } from './checkout.view';

const OTHER_SERVICES: readonly ServiceName[] = ['gift-card', 'gateway', 'bank', 'reconcile'];

@Controller()
export class SearchController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly queries: Queries,
  ) {}

  @Route('GET', '/v1/checkouts', {
    summary: 'List and search checkouts',
    access: 'read',
    query: CheckoutFilter,
    returns: PageOf(Checkout),
  })
  list({ store, query }: Call<undefined, CheckoutFilter>): Promise<Page<Checkout>> {
    const { status, reference, location, shopperId, amount, last4 } = query;
    const inFlight = status === 'processing' || undefined;
    const select = this.database
      .createQueryBuilder(CheckoutRow, 'checkout')
      .where(given({ storeId: store.id, status, inFlight, reference, location, shopperId, amount }));
    if (last4)
      select.andWhere('checkout.id IN (SELECT checkout_id FROM checkout_last_fours WHERE last4 = :last4)', {
        last4: last4.toUpperCase(),
      });
    return paged(madeBetween(select, 'chk', query, store.timeZone), query, ({ state }) => checkoutView(state));
  }

  @Route('GET', '/v1/checkouts/:id', { summary: 'Get a checkout', access: 'read', returns: Checkout })
  async get({ id, store, identity }: Call): Promise<Checkout> {
    const { state } = found(await this.database.manager.findOneBy(CheckoutRow, { id, storeId: store.id }), 'checkout');
    return checkoutView(state, identity.role === 'viewer' ? undefined : (sealed) => this.keyring.open(sealed));
  }

  @Route('GET', '/v1/checkouts/:id/timeline', {
    summary: "Get a checkout's events from every service",
    access: 'read',
    returns: Timeline,
  })
  async timeline({ id, store }: Call): Promise<Timeline> {
    const own = await readTimeline(this.database, 'checkout', id, store.id);
    found(
      own.find(({ aggregate, streamId }) => aggregate === 'checkout' && streamId === id),
      'checkout',
    );
    return mergedTimeline(this.queries, own, OTHER_SERVICES, { correlationId: id, storeId: store.id });
  }
}

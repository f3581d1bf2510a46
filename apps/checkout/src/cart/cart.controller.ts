import {
  change,
  created,
  found,
  ok,
  paged,
  PageOf,
  PageQuery,
  Problem,
  RawReply,
  requireCurrency,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Cart, CreateCart, RewriteCart } from './cart.dto';
import { CartRow } from './cart.entity';
import { Carts, createCart, rewriteCart } from './cart.rules';

const headers = (cart: object) => ({ etag: `"${(cart as Cart).version}"` });

/** Proxies that compress a reply mark its ETag weak. Anything but a version matches none. */
function versionIn(ifMatch: string | undefined): number {
  if (ifMatch && ifMatch !== '*') return Number(/^(?:W\/)?"?(\d+)"?$/.exec(ifMatch)?.[1]);
  throw new Problem(428, 'precondition_required', "Send the cart's ETag in If-Match, so that no other change is lost.");
}

@Controller()
export class CartController {
  constructor(private readonly database: DataSource) {}

  @Route('POST', '/v1/carts', { summary: 'Make a cart', access: 'sell', body: CreateCart, returns: Cart })
  create({ store, body: { currency, lines } }: Call<CreateCart>): Change {
    requireCurrency(store, currency);
    const id = newId('cart');
    return change({
      resourceId: id,
      command: createCart(id, currency, lines),
      reply: (streams, id) => created(existing(streams.get(Carts, id))),
      location: (id) => `/v1/carts/${id}`,
      headers,
    });
  }

  @Route('PUT', '/v1/carts/:id', {
    summary: 'Rewrite a cart that is not being paid',
    access: 'sell',
    body: RewriteCart,
    returns: Cart,
    headers: { 'If-Match': 'Required: the ETag that you read. 428 without it, and 412 when it is stale.' },
  })
  rewrite({ id, store, body, headers: { 'if-match': ifMatch } }: Call<RewriteCart>): Change {
    requireCurrency(store, body.currency ?? store.currency);
    return change({
      resourceId: id,
      command: rewriteCart(id, versionIn(ifMatch), body.lines),
      reply: (streams) => ok(existing(streams.get(Carts, id))),
      headers,
    });
  }

  @Route('GET', '/v1/carts', { summary: 'List carts', access: 'read', query: PageQuery, returns: PageOf(Cart) })
  list({ store, query }: Call<undefined, PageQuery>): Promise<Page<Cart>> {
    return paged(
      this.database.createQueryBuilder(CartRow, 'cart').where({ storeId: store.id }),
      query,
      ({ state }) => state,
    );
  }

  @Route('GET', '/v1/carts/:id', { summary: 'Get a cart', access: 'read', returns: Cart })
  async get({ id, store }: Call): Promise<RawReply> {
    const { state } = found(await this.database.manager.findOneBy(CartRow, { id, storeId: store.id }), 'cart');
    return new RawReply(200, headers(state), state);
  }
}

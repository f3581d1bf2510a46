import { BankExists, DEFAULT_BANK_ID, type ProcessorChoice } from '@holdfast/contracts';
import {
  change,
  created,
  found,
  given,
  ok,
  paged,
  PageOf,
  PageQuery,
  Problem,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { Queries } from '@holdfast/messaging';
import { existing } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { mintKey } from '../key/mint-key';
import { CreateStore, NewStore, Store, storeView, UpdateStore } from './store.dto';
import { StoreRow } from './store.entity';
import { openStore, Stores, updateStore } from './store.rules';

@Controller()
export class StoreController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly queries: Queries,
  ) {}

  @Route('POST', '/v1/stores', { summary: 'Open a store', access: 'admin', body: CreateStore, returns: NewStore })
  async create({ body }: Call<CreateStore>): Promise<Change> {
    const { name, currency, timeZone = 'UTC', risk = null, offline = null } = body;
    const processor = (await this.processorOf(body)) ?? { type: 'bank', bankId: DEFAULT_BANK_ID };
    const id = newId('sto');
    const { key, apiKey } = mintKey(this.keyring, 'owner', 'First key');
    return change({
      resourceId: id,
      storeId: id,
      command: openStore(id, currency, { name, timeZone, processor, risk, offline }, key),
      reply: (streams, id) => created(storeView(existing(streams.get(Stores, id)))),
      location: (id) => `/v1/stores/${id}`,
      secrets: { apiKey },
    });
  }

  @Route('PATCH', '/v1/stores/:id', {
    summary: 'Change a store; null removes risk or offline',
    access: 'admin',
    body: UpdateStore,
    returns: Store,
  })
  async update({ id, body: { bankId, stripe, ...settings } }: Call<UpdateStore>): Promise<Change> {
    return change({
      resourceId: id,
      storeId: id,
      command: updateStore(id, given({ ...settings, processor: await this.processorOf({ bankId, stripe }) })),
      reply: (streams, id) => ok(storeView(existing(streams.get(Stores, id)))),
    });
  }

  @Route('GET', '/v1/stores', { summary: 'List stores', access: 'admin', query: PageQuery, returns: PageOf(Store) })
  list({ query }: Call<undefined, PageQuery>): Promise<Page<Store>> {
    return paged(this.database.createQueryBuilder(StoreRow, 'store'), query, ({ state }) => storeView(state));
  }

  @Route('GET', '/v1/stores/:id', {
    summary: 'Get a store: any for the admin, else your own',
    access: 'any',
    returns: Store,
  })
  async get({ id, identity }: Call): Promise<Store> {
    const isVisible = identity.role === 'admin' || identity.store?.id === id;
    return storeView(found(isVisible ? await this.database.manager.findOneBy(StoreRow, { id }) : null, 'store').state);
  }

  private async processorOf({ bankId, stripe }: UpdateStore): Promise<ProcessorChoice | undefined> {
    if (stripe) {
      if (bankId) throw Problem.invalid('bankId', 'cannot be given together with stripe');
      const { secretKey, webhookSecret } = stripe;
      const sealedWebhookSecret = webhookSecret && this.keyring.seal(webhookSecret);
      return { type: 'stripe', sealedSecretKey: this.keyring.seal(secretKey), sealedWebhookSecret };
    }
    if (!bankId) return undefined;
    if (bankId !== DEFAULT_BANK_ID && !(await this.queries.ask(BankExists, { bankId })))
      throw Problem.invalid('bankId', 'names no bank');
    return { type: 'bank', bankId };
  }
}

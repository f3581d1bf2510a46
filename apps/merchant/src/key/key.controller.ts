import type { Identity } from '@holdfast/contracts';
import {
  Authenticator,
  change,
  created,
  found,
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
import { existing } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ApiKey, IssueKey, keyView, NewApiKey } from './key.dto';
import { KeyRow } from './key.entity';
import { keyIssued, Keys, revokeKey } from './key.rules';
import { mintKey } from './mint-key';

const FOR_OWNERS = "For the admin key, or the store's own key with the role owner.";

@Controller()
export class KeyController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly authenticator: Authenticator,
  ) {}

  @Route('POST', '/v1/stores/:id/keys', {
    summary: 'Issue a key',
    description: FOR_OWNERS,
    access: 'any',
    body: IssueKey,
    returns: NewApiKey,
  })
  async issue({ id: storeId, identity, body: { role, name = `${role} key` } }: Call<IssueKey>): Promise<Change> {
    await this.requireStore(identity, storeId, 'owner');
    const { key, apiKey } = mintKey(this.keyring, role, name);
    return change({
      resourceId: key.id,
      storeId,
      command: { needs: [Keys.fresh(key.id)], decide: () => [keyIssued(storeId, key)] },
      reply: (streams, id) => created(keyView(existing(streams.get(Keys, id)))),
      secrets: { apiKey },
    });
  }

  @Route('DELETE', '/v1/stores/:id/keys/:keyId', {
    summary: 'Revoke a key',
    description: FOR_OWNERS,
    access: 'any',
    returns: ApiKey,
  })
  async revoke({ id: storeId, params: { keyId = '' }, identity }: Call): Promise<Change> {
    await this.requireStore(identity, storeId, 'owner');
    return change({
      resourceId: keyId,
      storeId,
      command: revokeKey(keyId),
      reply: (streams, id) => ok(keyView(existing(streams.get(Keys, id)))),
    });
  }

  @Route('GET', '/v1/stores/:id/keys', {
    summary: "List a store's keys, without their secrets",
    access: 'any',
    query: PageQuery,
    returns: PageOf(ApiKey),
  })
  async list({ id: storeId, identity, query }: Call<undefined, PageQuery>): Promise<Page<ApiKey>> {
    await this.requireStore(identity, storeId);
    return paged(this.database.createQueryBuilder(KeyRow, 'key').where({ storeId }), query, ({ state }) =>
      keyView(state),
    );
  }

  private async requireStore({ role, store }: Identity, storeId: string, neededRole = role): Promise<void> {
    found(role === 'admin' ? await this.authenticator.storeOf(storeId) : store?.id === storeId ? store : null, 'store');
    if (role !== 'admin' && role !== neededRole)
      throw new Problem(403, 'forbidden', `A key with the role ${role} may not do this; it takes ${neededRole}.`);
  }
}

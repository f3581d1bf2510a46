import {
  change,
  created,
  found,
  given,
  noContent,
  ok,
  pageBounds,
  pageOf,
  PageOf,
  PageQuery,
  Problem,
  Route,
  type Call,
  type Change,
  type ChangeSpec,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, type Command } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { Controller } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { DataSource } from 'typeorm';
import { Destinations } from './destinations';
import {
  CreateWebhookEndpoint,
  endpointView,
  RotateWebhookSecret,
  UpdateWebhookEndpoint,
  WebhookEndpoint,
  WebhookEndpointWithSecret,
} from './endpoint.dto';
import {
  addEndpoint,
  changeEndpoint,
  findEndpoint,
  removeEndpoint,
  rosterIdOf,
  rotateSecret,
  type Endpoint,
} from './endpoint.rules';
import { RosterRow } from './webhook.entity';

const newSigningSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

function answeringWithEndpoint(storeId: string, resourceId: string, command: Command, status = ok): ChangeSpec {
  return {
    resourceId,
    command,
    reply: (streams, id) => status(endpointView(existing(findEndpoint(streams, storeId, id)))),
  };
}

@Controller()
export class WebhookEndpointController {
  constructor(
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly destinations: Destinations,
  ) {}

  @Route('POST', '/v1/webhook-endpoints', {
    summary: 'Add a webhook endpoint',
    access: 'own',
    body: CreateWebhookEndpoint,
    returns: WebhookEndpointWithSecret,
  })
  create({ store, body: { url, events = null, description = null } }: Call<CreateWebhookEndpoint>): Change {
    this.requireAllowed(url);
    const [id, secret] = [newId('whe'), newSigningSecret()];
    const command = addEndpoint(store.id, id, { url, events, description, enabled: true }, this.keyring.seal(secret));
    return change({
      ...answeringWithEndpoint(store.id, id, command, created),
      location: (id) => `/v1/webhook-endpoints/${id}`,
      secrets: { secret },
    });
  }

  @Route('PATCH', '/v1/webhook-endpoints/:id', {
    summary: 'Change, disable or enable a webhook endpoint',
    description: 'Deliveries that are pending go to the new URL.',
    access: 'own',
    body: UpdateWebhookEndpoint,
    returns: WebhookEndpoint,
  })
  update({ id, store, body }: Call<UpdateWebhookEndpoint>): Change {
    if (body.url) this.requireAllowed(body.url);
    return change(answeringWithEndpoint(store.id, id, changeEndpoint(store.id, id, given(body))));
  }

  @Route('POST', '/v1/webhook-endpoints/:id/rotate-secret', {
    summary: "Replace a webhook endpoint's secret",
    access: 'own',
    body: RotateWebhookSecret,
    status: 200,
    returns: WebhookEndpointWithSecret,
  })
  rotate({ id, store, body: { overlapSeconds = 86_400 } }: Call<RotateWebhookSecret>): Change {
    const secret = newSigningSecret();
    const command = rotateSecret(store.id, id, this.keyring.seal(secret), overlapSeconds);
    return change({ ...answeringWithEndpoint(store.id, id, command), secrets: { secret } });
  }

  @Route('DELETE', '/v1/webhook-endpoints/:id', {
    summary: 'Delete a webhook endpoint; its deliveries stay in the log',
    access: 'own',
    status: 204,
  })
  remove({ id, store }: Call): Change {
    return change({ resourceId: id, command: removeEndpoint(store.id, id), reply: noContent });
  }

  @Route('GET', '/v1/webhook-endpoints', {
    summary: 'List webhook endpoints',
    access: 'books',
    query: PageQuery,
    returns: PageOf(WebhookEndpoint),
  })
  async list({ store, query }: Call<undefined, PageQuery>): Promise<Page<WebhookEndpoint>> {
    const { before } = pageBounds(query);
    const endpoints = (await this.endpointsOf(store.id)).filter(({ id }) => before === undefined || id < before);
    return pageOf(
      endpoints.sort((a, b) => (a.id < b.id ? 1 : -1)),
      query,
      ({ id }) => id,
      endpointView,
    );
  }

  @Route('GET', '/v1/webhook-endpoints/:id', {
    summary: 'Get a webhook endpoint',
    access: 'books',
    returns: WebhookEndpoint,
  })
  async get({ id, store }: Call): Promise<WebhookEndpoint> {
    const endpoint = (await this.endpointsOf(store.id)).find((each) => each.id === id);
    return endpointView(found(endpoint, 'webhook endpoint'));
  }

  private async endpointsOf(storeId: string): Promise<readonly Endpoint[]> {
    return (await this.database.manager.findOneBy(RosterRow, { id: rosterIdOf(storeId) }))?.state.endpoints ?? [];
  }

  private requireAllowed(url: string): void {
    if (!this.destinations.allowsHostOf(url))
      throw Problem.invalid('url', 'must not name a private or link-local address');
  }
}

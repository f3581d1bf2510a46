import {
  change,
  created,
  found,
  given,
  madeBetween,
  ok,
  paged,
  PageOf,
  Route,
  type Call,
  type Change,
  type Page,
} from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { deliveryView, WebhookDelivery, WebhookDeliveryQuery } from './delivery.dto';
import { Deliveries, ping, redeliver } from './delivery.rules';
import { DeliveryRow } from './webhook.entity';

@Controller()
export class WebhookDeliveryController {
  constructor(private readonly database: DataSource) {}

  @Route('GET', '/v1/webhook-deliveries', {
    summary: 'List webhook deliveries, with their attempts',
    access: 'books',
    query: WebhookDeliveryQuery,
    returns: PageOf(WebhookDelivery),
  })
  list({ store, query }: Call<undefined, WebhookDeliveryQuery>): Promise<Page<WebhookDelivery>> {
    const { endpointId, resourceId, type, status } = query;
    const select = this.database
      .createQueryBuilder(DeliveryRow, 'delivery')
      .where(given({ storeId: store.id, endpointId, resourceId, type, status }));
    return paged(madeBetween(select, 'whd', query, store.timeZone), query, ({ state }) => deliveryView(state));
  }

  @Route('GET', '/v1/webhook-deliveries/:id', {
    summary: 'Get a webhook delivery',
    access: 'books',
    returns: WebhookDelivery,
  })
  async get({ id, store }: Call): Promise<WebhookDelivery> {
    const row = await this.database.manager.findOneBy(DeliveryRow, { id, storeId: store.id });
    return deliveryView(found(row, 'webhook delivery').state);
  }

  @Route('POST', '/v1/webhook-deliveries/:id/redeliver', {
    summary: 'Send a webhook again, under the same id',
    access: 'manage',
    status: 200,
    returns: WebhookDelivery,
  })
  redeliver({ id, store }: Call): Change {
    return change({
      resourceId: id,
      command: redeliver(store.id, id),
      reply: (streams, id) => ok(deliveryView(existing(streams.get(Deliveries, id)))),
    });
  }

  @Route('POST', '/v1/webhook-endpoints/:id/ping', {
    summary: 'Send a webhook of the type ping, to try an endpoint',
    access: 'manage',
    returns: WebhookDelivery,
  })
  ping({ id: endpointId, store }: Call): Change {
    const deliveryId = newId('whd');
    return change({
      resourceId: deliveryId,
      correlationId: endpointId,
      command: ping(store.id, endpointId, { deliveryId, webhookId: newId('msg') }),
      reply: (streams, id) => created(deliveryView(existing(streams.get(Deliveries, id)))),
      location: (id) => `/v1/webhook-deliveries/${id}`,
    });
  }
}

import { Notify } from '@holdfast/contracts';
import { Runner, type JobRun } from '@holdfast/event-store';
import { newId } from '@holdfast/ids';
import { OnJob, OnMessage, type Received } from '@holdfast/messaging';
import { isRefusal, type Command } from '@holdfast/rules';
import { Keyring } from '@holdfast/secrets';
import { metrics } from '@holdfast/telemetry';
import { Controller } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Courier } from './courier';
import {
  defer,
  dropIfUnwanted,
  notify,
  recordAttempt,
  sendingOf,
  SendWebhook,
  type DeliveryState,
  type SendOrder,
} from './delivery.rules';
import { signingSecretsOf, type Endpoint } from './endpoint.rules';
import { Lanes } from './lanes';

const attempts = new Counter({
  name: 'holdfast_webhook_attempts_total',
  help: 'Attempts to deliver a webhook, by the class of the answer: 2xx to 5xx, or none.',
  labelNames: ['answer'],
  registers: [metrics],
});

@Controller()
export class DeliveryHandlers {
  private readonly lanes = new Lanes();

  constructor(
    private readonly runner: Runner,
    private readonly keyring: Keyring,
    private readonly courier: Courier,
  ) {}

  @OnMessage(Notify)
  notify({ type, key, data }: NonNullable<typeof Notify.data>, { storeId, sentAt }: Received): Command {
    if (!storeId) throw new Error(`${type} names no store`);
    return notify(storeId, { type, timestamp: sentAt, data }, () => ({
      deliveryId: newId('whd'),
      webhookId: `msg_${this.keyring.hash('webhook', `${storeId} ${type} ${key}`)}`,
    }));
  }

  @OnJob(SendWebhook, { concurrency: 5000 })
  async send(order: SendOrder, { origin }: JobRun): Promise<Command | undefined> {
    const later = () => defer(order, this.lanes.book(order.endpointId), Math.random());
    if (this.lanes.isFull(order.endpointId)) return later();
    // Read before the turn comes, or an endpoint's few open requests would each wait for a commit.
    const sending = await this.runner.runForJob(dropIfUnwanted(order), origin, (streams) => sendingOf(streams, order));
    if (isRefusal(sending) || sending.delivery.status !== 'pending' || !sending.endpoint) return undefined;
    const { delivery, endpoint } = sending;
    return (await this.lanes.run(endpoint.id, () => this.attempt(order, delivery, endpoint))) ?? later();
  }

  private async attempt(order: SendOrder, delivery: DeliveryState, endpoint: Endpoint): Promise<Command> {
    const secrets = signingSecretsOf(endpoint, Date.now()).map((sealed) => this.keyring.open(sealed));
    const outcome = await this.courier.send({
      url: endpoint.url,
      webhookId: delivery.webhookId,
      body: delivery.body,
      secrets,
    });
    const { responseStatus } = outcome.attempt;
    attempts.inc({ answer: responseStatus ? `${Math.floor(responseStatus / 100)}xx` : 'none' });
    return recordAttempt(order, outcome, Math.random());
  }
}

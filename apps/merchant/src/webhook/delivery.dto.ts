import { WEBHOOK_TYPES } from '@holdfast/contracts';
import { AnyObject, Choice, DatedPageQuery, Integer, List, Text, Time } from '@holdfast/http-api';
import { ABANDON_REASONS, DELIVERY_STATUSES, type DeliveryState } from './delivery.rules';

const TYPES = [...WEBHOOK_TYPES, 'ping'];

export class WebhookDeliveryQuery extends DatedPageQuery {
  @Text({ max: 64, optional: true }) endpointId?: string;
  @Text({ max: 64, optional: true, description: 'The checkout or other resource that caused it.' }) resourceId?: string;
  @Choice(TYPES, { optional: true }) type?: string;
  @Choice(DELIVERY_STATUSES, { optional: true }) status?: string;
}

class WebhookAttempt {
  @Time() startedAt!: string;
  @Integer() durationMs!: number;
  @Integer({ optional: true }) responseStatus?: number;
  @Text({ optional: true, description: 'Why no answer came.' }) error?: string;
}

export class WebhookDelivery {
  @Text() id!: string;
  @Text() endpointId!: string;
  @Text({ description: 'The webhook-id header of every attempt.' }) webhookId!: string;
  @Text() resourceId!: string;
  @Choice(TYPES) type!: string;
  @Choice(DELIVERY_STATUSES) status!: string;
  @Choice(ABANDON_REASONS, { optional: true }) failureReason?: string;
  @AnyObject({ description: 'What is posted.' }) body!: object;
  @Integer() attemptCount!: number;
  @List(() => WebhookAttempt, { description: 'The last 30, oldest first.' }) attempts!: readonly WebhookAttempt[];
  @Time({ optional: true }) nextAttemptAt?: string;
  @Text({ optional: true, description: 'The key that last asked for it again.' }) redeliveredBy?: string;
  @Time() createdAt!: string;
}

export function deliveryView({ id, round, ...delivery }: DeliveryState): WebhookDelivery {
  return { id, type: delivery.body.type, ...delivery, redeliveredBy: round.requestedBy };
}

import {
  defineAggregate,
  defineJob,
  existing,
  notFound,
  refuse,
  schedule,
  unschedule,
  type Command,
  type Effect,
  type Refusal,
  type Streams,
} from '@holdfast/rules';
import { endpointsOf, findEndpoint, rosterIdOf, rosterOf, Rosters, type Endpoint } from './endpoint.rules';

const HOUR_MS = 3_600_000;
export const RETRY_FOR_MS = 72 * HOUR_MS;
const RETRY_PAUSES_MS = [1, 4, 15, 60, 300, 900, 1800, 3600, 7200, 14_400].map((seconds) => seconds * 1000);
const LONGEST_PAUSE_MS = 6 * HOUR_MS;
const LONGEST_DEFERRAL_MS = 600_000;
const ATTEMPTS_KEPT = 30;

export const DELIVERY_STATUSES = ['pending', 'succeeded', 'failed'] as const;
export const ABANDON_REASONS = ['retries_exhausted', 'endpoint_disabled', 'endpoint_deleted'] as const;
type AbandonReason = (typeof ABANDON_REASONS)[number];

export interface WebhookBody {
  readonly type: string;
  readonly timestamp: string;
  readonly data: object;
}

export interface Attempt {
  readonly startedAt: string;
  readonly durationMs: number;
  readonly responseStatus?: number;
  /** Why no answer came. */
  readonly error?: string;
}

export interface DeliveryIds {
  readonly deliveryId: string;
  /** The same for each endpoint, attempt and repeat of one occurrence. */
  readonly webhookId: string;
}

/** One occurrence on its way to one endpoint. */
export interface DeliveryState {
  readonly id: string;
  readonly endpointId: string;
  readonly webhookId: string;
  readonly resourceId: string;
  readonly body: WebhookBody;
  readonly status: (typeof DELIVERY_STATUSES)[number];
  readonly failureReason?: AbandonReason;
  readonly attempts: readonly Attempt[];
  readonly attemptCount: number;
  /** Since it was queued, or last asked for again. */
  readonly round: { readonly startedAt: string; readonly failures: number; readonly requestedBy?: string };
  readonly nextAttemptAt?: string;
  readonly createdAt: string;
}

type DeliveryEvent =
  | { type: 'WebhookQueued'; endpointId: string; webhookId: string; body: WebhookBody }
  | { type: 'WebhookDelivered'; attempt: Attempt }
  | { type: 'WebhookAttemptFailed'; attempt: Attempt; nextAttemptAt?: string }
  | { type: 'WebhookAbandoned'; reason: AbandonReason }
  | { type: 'WebhookRequestedAgain' };

const occurrenceOf = (endpointId: string, webhookId: string) => `${endpointId} ${webhookId}`;

function attempted(delivery: DeliveryState, attempt: Attempt): DeliveryState {
  const attempts = [...delivery.attempts, attempt].slice(-ATTEMPTS_KEPT);
  return { ...delivery, attempts, attemptCount: delivery.attemptCount + 1 };
}

export const Deliveries = defineAggregate<DeliveryState, DeliveryEvent>({
  name: 'webhook-delivery',
  table: 'webhook_deliveries',
  evolve(state, event, { streamId, correlationId, actor, time }) {
    const due = { status: 'pending', nextAttemptAt: time, round: { startedAt: time, failures: 0 } } as const;
    if (event.type === 'WebhookQueued') {
      const { type, ...queued } = event;
      return {
        ...queued,
        ...due,
        id: streamId,
        resourceId: correlationId,
        attempts: [],
        attemptCount: 0,
        createdAt: time,
      };
    }
    const delivery = existing(state);
    switch (event.type) {
      case 'WebhookDelivered':
        return {
          ...attempted(delivery, event.attempt),
          status: 'succeeded',
          failureReason: undefined,
          nextAttemptAt: undefined,
        };
      case 'WebhookAttemptFailed': {
        const round = { ...delivery.round, failures: delivery.round.failures + 1 };
        return { ...attempted(delivery, event.attempt), round, nextAttemptAt: event.nextAttemptAt };
      }
      case 'WebhookAbandoned':
        return { ...delivery, status: 'failed', failureReason: event.reason, nextAttemptAt: undefined };
      case 'WebhookRequestedAgain':
        return {
          ...delivery,
          ...due,
          round: { ...due.round, requestedBy: actor ?? undefined },
          failureReason: undefined,
        };
    }
  },
  columns: ({ endpointId, resourceId, body, status }) => ({
    endpoint_id: endpointId,
    resource_id: resourceId,
    type: body.type,
    status,
  }),
  lookups: ({ endpointId, webhookId }) => ({ occurrence: occurrenceOf(endpointId, webhookId) }),
});

export interface SendOrder {
  readonly storeId: string;
  readonly deliveryId: string;
  readonly endpointId: string;
  /** How often in a row the endpoint was too busy for an attempt. */
  readonly deferrals?: number;
}

export const SendWebhook = defineJob<SendOrder>('send-webhook');

function sendAt({ storeId, deliveryId, endpointId }: SendOrder, dueAtMs?: number, deferrals?: number): Effect {
  return schedule(SendWebhook, deliveryId, { storeId, deliveryId, endpointId, deferrals }, dueAtMs);
}

function queued(
  storeId: string,
  endpointId: string,
  { deliveryId, webhookId }: DeliveryIds,
  body: WebhookBody,
): Effect[] {
  return [
    Deliveries.append(deliveryId, { type: 'WebhookQueued', endpointId, webhookId, body }),
    sendAt({ storeId, deliveryId, endpointId }),
  ];
}

/** Most stores have no endpoint for most notices, so ids are made only when one does. */
export function notify(storeId: string, body: WebhookBody, makeIds: () => DeliveryIds): Command {
  const isSubscribed = ({ enabled, events }: Endpoint) =>
    enabled && (events?.some((type) => type === body.type) ?? true);
  const ids = new Map<string, DeliveryIds>();
  return {
    needs: [rosterOf(storeId)],
    decide: (streams) =>
      endpointsOf(streams, storeId)
        .filter(isSubscribed)
        .flatMap(({ id }) => {
          const made = ids.get(id) ?? makeIds();
          ids.set(id, made);
          const isRepeat = streams.find(Deliveries, 'occurrence', occurrenceOf(id, made.webhookId)) !== undefined;
          return isRepeat ? [] : queued(storeId, id, made, body);
        }),
  };
}

function refusalToSend(endpoint: Endpoint | undefined): Refusal | undefined {
  if (!endpoint) return refuse('conflict', 'endpoint_deleted', 'The webhook endpoint was deleted.');
  return endpoint.enabled ? undefined : refuse('conflict', 'endpoint_disabled', 'Enable the webhook endpoint first.');
}

export function ping(storeId: string, endpointId: string, ids: DeliveryIds): Command {
  return {
    needs: [rosterOf(storeId), Deliveries.fresh(ids.deliveryId)],
    decide(streams, nowMs) {
      const endpoint = findEndpoint(streams, storeId, endpointId);
      if (!endpoint) return notFound('webhook endpoint');
      const body = { type: 'ping', timestamp: new Date(nowMs).toISOString(), data: { endpointId } };
      return refusalToSend(endpoint) ?? queued(storeId, endpointId, ids, body);
    },
  };
}

/** Starts another three days of attempts, under the same webhook id. */
export function redeliver(storeId: string, deliveryId: string): Command {
  return {
    needs: [rosterOf(storeId), Deliveries.byId(deliveryId)],
    decide(streams) {
      const endpointId = streams.get(Deliveries, deliveryId)?.endpointId;
      if (!endpointId) return notFound('webhook delivery');
      return (
        refusalToSend(findEndpoint(streams, storeId, endpointId)) ?? [
          Deliveries.append(deliveryId, { type: 'WebhookRequestedAgain' }),
          sendAt({ storeId, deliveryId, endpointId }),
        ]
      );
    },
  };
}

export interface Sending {
  readonly delivery: DeliveryState;
  readonly endpoint: Endpoint | undefined;
}

export function sendingOf(streams: Streams, { storeId, deliveryId, endpointId }: SendOrder): Sending {
  return {
    delivery: existing(streams.get(Deliveries, deliveryId)),
    endpoint: findEndpoint(streams, storeId, endpointId),
  };
}

function onSending(order: SendOrder, decide: (sending: Sending, nowMs: number) => Effect[]): Command {
  return {
    needs: [rosterOf(order.storeId), Deliveries.byId(order.deliveryId)],
    decide: (streams, nowMs) => decide(sendingOf(streams, order), nowMs),
  };
}

const abandoned = (id: string, reason: AbandonReason): Effect[] => [
  Deliveries.append(id, { type: 'WebhookAbandoned', reason }),
  unschedule(SendWebhook, id),
];

const lastChanceMsOf = ({ round }: DeliveryState) => Date.parse(round.startedAt) + RETRY_FOR_MS;

/** Runs before each attempt. A delivery that is still pending after it has an endpoint to go to. */
export function dropIfUnwanted(order: SendOrder): Command {
  return onSending(order, ({ delivery, endpoint }) =>
    delivery.status !== 'pending' || endpoint?.enabled
      ? []
      : abandoned(delivery.id, endpoint ? 'endpoint_disabled' : 'endpoint_deleted'),
  );
}

/** The endpoint has too many requests open. It may speed up, so the first pauses are short. `jitter` runs from 0 to 1. */
export function defer(order: SendOrder, roomInMs: number, jitter: number): Command {
  return onSending(order, ({ delivery }, nowMs) => {
    if (delivery.status !== 'pending') return [];
    if (nowMs >= lastChanceMsOf(delivery)) return abandoned(delivery.id, 'retries_exhausted');
    const { deferrals = 0 } = order;
    const pauseMs = Math.min(1000 * 2 ** deferrals, 1000 + roomInMs, LONGEST_DEFERRAL_MS) * (0.5 + jitter);
    return [sendAt(order, nowMs + Math.round(pauseMs), deferrals + 1)];
  });
}

export interface Outcome {
  readonly url: string;
  readonly attempt: Attempt;
  readonly retryAfterMs?: number;
}

export function recordAttempt(order: SendOrder, { url, attempt, retryAfterMs = 0 }: Outcome, jitter: number): Command {
  const { storeId, deliveryId: id, endpointId } = order;
  return onSending(order, ({ delivery, endpoint }, nowMs) => {
    const { responseStatus = 0 } = attempt;
    if (delivery.attempts.some(({ startedAt }) => startedAt === attempt.startedAt)) return [];
    if (responseStatus >= 200 && responseStatus < 300)
      return [Deliveries.append(id, { type: 'WebhookDelivered', attempt }), unschedule(SendWebhook, id)];

    const failed = (nextAttemptAt?: string) =>
      Deliveries.append(id, { type: 'WebhookAttemptFailed', attempt, nextAttemptAt });
    if (delivery.status !== 'pending') return [failed()];
    // In Standard Webhooks, 410 Gone is how a receiver unsubscribes.
    if (responseStatus === 410 && endpoint?.enabled && endpoint.url === url) {
      const gone = Rosters.append(rosterIdOf(storeId), { type: 'EndpointReportedGone', endpointId });
      return [failed(), gone, ...abandoned(id, 'endpoint_disabled')];
    }
    if (nowMs >= lastChanceMsOf(delivery)) return [failed(), ...abandoned(id, 'retries_exhausted')];

    const pauseMs = (RETRY_PAUSES_MS[delivery.round.failures] ?? LONGEST_PAUSE_MS) * (0.8 + 0.4 * jitter);
    const wantedMs = nowMs + Math.round(Math.max(pauseMs, Math.min(retryAfterMs, LONGEST_PAUSE_MS)));
    const dueAtMs = Math.min(wantedMs, lastChanceMsOf(delivery));
    return [failed(new Date(dueAtMs).toISOString()), sendAt(order, dueAtMs)];
  });
}

import type { WebhookType } from '@holdfast/contracts';
import {
  defineAggregate,
  notFound,
  refuse,
  siblingId,
  type Command,
  type Decision,
  type Need,
  type Streams,
} from '@holdfast/rules';

export const MAX_ENDPOINTS = 20;

export interface EndpointSettings {
  readonly url: string;
  /** Null takes every type, also those that are added later. */
  readonly events: readonly WebhookType[] | null;
  readonly description: string | null;
  readonly enabled: boolean;
}

export interface Endpoint extends EndpointSettings {
  readonly id: string;
  readonly sealedSecret: string;
  /** The secret before the last rotation, which also signs for a while. */
  readonly previous?: { readonly sealedSecret: string; readonly expiresAt: string };
  readonly createdAt: string;
  readonly createdBy: string | null;
  readonly updatedAt?: string;
  readonly updatedBy?: string | null;
}

/** All of a store's endpoints are one stream, so that one read tells a whole batch of notices where to go. */
export interface Roster {
  readonly endpoints: readonly Endpoint[];
}

type RosterEvent = { endpointId: string } & (
  | ({ type: 'EndpointAdded'; sealedSecret: string } & EndpointSettings)
  | { type: 'EndpointChanged'; changes: Partial<EndpointSettings> }
  | { type: 'EndpointSecretRotated'; sealedSecret: string; previousExpiresAt: string }
  | { type: 'EndpointReportedGone' }
  | { type: 'EndpointRemoved' }
);

export const Rosters = defineAggregate<Roster, RosterEvent>({
  name: 'webhook-roster',
  table: 'webhook_rosters',
  evolve({ endpoints } = { endpoints: [] }, event, { time, actor }) {
    // A 410 comes in the name of whichever key made the sale, but that key did not ask for it.
    const updatedBy = event.type === 'EndpointReportedGone' ? null : actor;
    const changed = (change: (endpoint: Endpoint) => Partial<Endpoint>) => ({
      endpoints: endpoints.map((each) =>
        each.id === event.endpointId ? { ...each, ...change(each), updatedAt: time, updatedBy } : each,
      ),
    });
    switch (event.type) {
      case 'EndpointAdded': {
        const { type, endpointId: id, ...added } = event;
        return { endpoints: [{ ...added, id, createdAt: time, createdBy: actor }, ...endpoints] };
      }
      case 'EndpointChanged':
        return changed(() => event.changes);
      case 'EndpointSecretRotated':
        return changed(({ sealedSecret }) => ({
          sealedSecret: event.sealedSecret,
          previous: { sealedSecret, expiresAt: event.previousExpiresAt },
        }));
      case 'EndpointReportedGone':
        return changed(() => ({ enabled: false }));
      case 'EndpointRemoved':
        return { endpoints: endpoints.filter(({ id }) => id !== event.endpointId) };
    }
  },
});

export const rosterIdOf = (storeId: string): string => siblingId('whr', storeId);

export const rosterOf = (storeId: string): Need => Rosters.byId(rosterIdOf(storeId));

export function endpointsOf(streams: Streams, storeId: string): readonly Endpoint[] {
  return streams.get(Rosters, rosterIdOf(storeId))?.endpoints ?? [];
}

export function findEndpoint(streams: Streams, storeId: string, id: string): Endpoint | undefined {
  return endpointsOf(streams, storeId).find((endpoint) => endpoint.id === id);
}

export function signingSecretsOf({ sealedSecret, previous }: Endpoint, nowMs: number): string[] {
  return previous && nowMs < Date.parse(previous.expiresAt) ? [sealedSecret, previous.sealedSecret] : [sealedSecret];
}

export function addEndpoint(
  storeId: string,
  endpointId: string,
  settings: EndpointSettings,
  sealedSecret: string,
): Command {
  return {
    needs: [rosterOf(storeId)],
    decide: (streams) =>
      endpointsOf(streams, storeId).length >= MAX_ENDPOINTS
        ? refuse(
            'conflict',
            'too_many_endpoints',
            `A store may have ${MAX_ENDPOINTS} webhook endpoints. Delete one first.`,
          )
        : [Rosters.append(rosterIdOf(storeId), { type: 'EndpointAdded', endpointId, ...settings, sealedSecret })],
  };
}

function onEndpoint(storeId: string, endpointId: string, eventAt: (nowMs: number) => RosterEvent): Command {
  return {
    needs: [rosterOf(storeId)],
    decide: (streams, nowMs): Decision =>
      findEndpoint(streams, storeId, endpointId)
        ? [Rosters.append(rosterIdOf(storeId), eventAt(nowMs))]
        : notFound('webhook endpoint'),
  };
}

export function changeEndpoint(storeId: string, endpointId: string, changes: Partial<EndpointSettings>): Command {
  return onEndpoint(storeId, endpointId, () => ({ type: 'EndpointChanged', endpointId, changes }));
}

export function rotateSecret(
  storeId: string,
  endpointId: string,
  sealedSecret: string,
  overlapSeconds: number,
): Command {
  return onEndpoint(storeId, endpointId, (nowMs) => ({
    type: 'EndpointSecretRotated',
    endpointId,
    sealedSecret,
    previousExpiresAt: new Date(nowMs + overlapSeconds * 1000).toISOString(),
  }));
}

export function removeEndpoint(storeId: string, endpointId: string): Command {
  return onEndpoint(storeId, endpointId, () => ({ type: 'EndpointRemoved', endpointId }));
}

import { Feature, Settings } from '@holdfast/service-host';
import { Webhooks } from '../migrations/webhooks';
import { Courier } from './courier';
import { WebhookDeliveryController } from './delivery.controller';
import { DeliveryHandlers } from './delivery.handlers';
import { Deliveries } from './delivery.rules';
import { Destinations } from './destinations';
import { WebhookEndpointController } from './endpoint.controller';
import { Rosters } from './endpoint.rules';
import { DeliveryRow, RosterRow } from './webhook.entity';

@Feature({
  controllers: [WebhookEndpointController, WebhookDeliveryController, DeliveryHandlers],
  providers: [
    {
      provide: Destinations,
      inject: [Settings],
      useFactory: ({ isSandboxOn }: Settings) =>
        new Destinations({ isSandboxOn, networks: process.env.HOLDFAST_WEBHOOK_NETWORKS }),
    },
    { provide: Courier, inject: [Destinations], useFactory: (destinations: Destinations) => new Courier(destinations) },
  ],
  entities: [RosterRow, DeliveryRow],
  migrations: [Webhooks],
  aggregates: [Rosters, Deliveries],
})
export class WebhookModule {}

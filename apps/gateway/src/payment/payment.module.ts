import { Feature } from '@holdfast/service-host';
import { BreakerController } from '../breaker/breaker.controller';
import { Breakers } from '../breaker/breakers';
import { PaymentTables, FullPaymentPages } from '../migrations/payments';
import { CardLists, ListedCards } from '../offline/card-list.rules';
import { OfflineMetrics } from '../offline/offline-metrics';
import { OfflineController } from '../offline/offline.controller';
import { ListedCardRow, OfflineQueueRow } from '../offline/offline.entity';
import { OfflineQueues } from '../offline/queue.rules';
import { PROCESSOR_CRASH_POINTS, ProcessorHandlers } from '../processor/processor.handlers';
import { Processors } from '../processor/processors';
import { PaymentRefundController } from '../refund/refund.controller';
import { RefundRow } from '../refund/refund.entity';
import { Refunds } from '../refund/refund.rules';
import { RiskHandlers } from '../risk/risk.handlers';
import { Velocities } from '../risk/velocity.rules';
import { StripeWebhookController } from '../stripe/stripe-webhook.controller';
import { Hints } from './hints';
import { Intake } from './intake';
import { PaymentController } from './payment.controller';
import { PaymentRow } from './payment.entity';
import { PaymentHandlers } from './payment.handlers';
import { Payments } from './payment.rules';
import { UnknownMetrics } from './unknown-metrics';

@Feature({
  controllers: [
    PaymentController,
    PaymentHandlers,
    PaymentRefundController,
    ProcessorHandlers,
    RiskHandlers,
    BreakerController,
    OfflineController,
    StripeWebhookController,
  ],
  providers: [Breakers, Processors, Intake, Hints, OfflineMetrics, UnknownMetrics],
  entities: [PaymentRow, RefundRow, OfflineQueueRow, ListedCardRow],
  migrations: [PaymentTables, FullPaymentPages],
  aggregates: [Payments, Refunds, Velocities, OfflineQueues, CardLists, ListedCards],
  crashPoints: PROCESSOR_CRASH_POINTS,
})
export class PaymentModule {}

import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';
import { CartController } from './cart/cart.controller';
import { CartRow } from './cart/cart.entity';
import { Carts } from './cart/cart.rules';
import { CheckoutController } from './checkout/checkout.controller';
import { CheckoutRow } from './checkout/checkout.entity';
import { Checkouts } from './checkout/checkout.rules';
import { SAGA_CRASH_POINTS, SagaHandlers } from './checkout/saga.handlers';
import { SearchController } from './checkout/search.controller';
import { CheckoutsMigration, FullCheckoutPages } from './migrations/checkouts';
import { RefundController } from './refund/refund.controller';
import { RefundRow } from './refund/refund.entity';
import { Refunds } from './refund/refund.rules';
import { REFUND_CRASH_POINTS, RefundHandlers } from './refund/saga.handlers';
import { SummaryController } from './summary/summary.controller';
import { TillController } from './till/till.controller';

@Feature({
  imports: [AuditModule],
  controllers: [
    CheckoutController,
    SearchController,
    SagaHandlers,
    RefundController,
    RefundHandlers,
    CartController,
    TillController,
    SummaryController,
  ],
  entities: [CheckoutRow, RefundRow, CartRow],
  migrations: [CheckoutsMigration, FullCheckoutPages],
  aggregates: [Checkouts, Refunds, Carts],
  crashPoints: { ...SAGA_CRASH_POINTS, ...REFUND_CRASH_POINTS },
})
export class CheckoutModule {}

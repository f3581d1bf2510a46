import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';
import { PaymentModule } from './payment/payment.module';

@Feature({ imports: [PaymentModule, AuditModule] })
export class GatewayModule {}

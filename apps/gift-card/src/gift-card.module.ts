import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';
import { CardModule } from './card/card.module';

@Feature({ imports: [CardModule, AuditModule] })
export class GiftCardModule {}

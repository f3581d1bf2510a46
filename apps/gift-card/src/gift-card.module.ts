import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';
import { CardModule } from './card/card.module';
import { ImportModule } from './import/import.module';

@Feature({ imports: [CardModule, ImportModule, AuditModule] })
export class GiftCardModule {}

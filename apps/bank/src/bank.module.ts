import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';

@Feature({ imports: [AuditModule] })
export class BankModule {}

import { Feature } from '@holdfast/service-host';
import { LedgerModule } from './ledger/ledger.module';
import { AccountModule } from './account/account.module';
import { AuditModule } from './audit/audit.module';

@Feature({ imports: [LedgerModule, AccountModule, AuditModule] })
export class ReconcileModule {}

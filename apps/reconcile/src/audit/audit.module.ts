import { auditController } from '@holdfast/audit';
import { Feature } from '@holdfast/service-host';
import { AuditController } from './audit.controller';
import { Auditor } from './auditor';
import { CHECKS } from './checks';
import { FACTS } from './facts';

@Feature({
  controllers: [AuditController, auditController('reconcile', { checks: CHECKS, facts: FACTS })],
  providers: [Auditor],
})
export class AuditModule {}

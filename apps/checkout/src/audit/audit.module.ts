import { auditController } from '@holdfast/audit';
import { Feature } from '@holdfast/service-host';
import { CHECKS } from './checks';
import { FACTS } from './facts';

@Feature({ controllers: [auditController('checkout', { checks: CHECKS, facts: FACTS })] })
export class AuditModule {}

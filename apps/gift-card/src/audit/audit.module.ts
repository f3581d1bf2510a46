import { auditController } from '@holdfast/audit';
import { Feature } from '@holdfast/service-host';
import { SoldCardsIndex } from '../migrations/sold-cards-index';
import { CHECKS } from './checks';
import { FACTS } from './facts';

@Feature({
  controllers: [auditController('gift-card', { checks: CHECKS, facts: FACTS })],
  migrations: [SoldCardsIndex],
})
export class AuditModule {}

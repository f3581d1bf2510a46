import { Feature } from '@holdfast/service-host';

@Feature({})
export class AuditModule {}

import { defineService } from '@holdfast/service-host';
import { ReconcileModule } from './reconcile.module';

export default defineService({ name: 'reconcile', module: ReconcileModule, messagePaceMs: 100 });

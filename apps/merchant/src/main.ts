import { defineService } from '@holdfast/service-host';
import { MerchantModule } from './merchant.module';

export default defineService({ name: 'merchant', module: MerchantModule, messagePaceMs: 100 });

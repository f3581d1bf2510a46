import { defineService } from '@holdfast/service-host';
import { BankModule } from './bank.module';

export default defineService({ name: 'bank', module: BankModule });

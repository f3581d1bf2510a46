import { defineService } from '@holdfast/service-host';
import { CheckoutModule } from './checkout.module';

export default defineService({ name: 'checkout', module: CheckoutModule });

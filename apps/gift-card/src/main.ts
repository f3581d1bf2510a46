import { defineService } from '@holdfast/service-host';
import { GiftCardModule } from './gift-card.module';

export default defineService({ name: 'gift-card', module: GiftCardModule });

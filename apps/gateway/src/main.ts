import { defineService } from '@holdfast/service-host';
import { GatewayModule } from './gateway.module';

export default defineService({ name: 'gateway', module: GatewayModule });

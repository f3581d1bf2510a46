import { Feature } from '@holdfast/service-host';
import { StoreModule } from './store/store.module';
import { SessionModule } from './session/session.module';
import { WebhookModule } from './webhook/webhook.module';
import { OperationsModule } from './operations/operations.module';

@Feature({ imports: [StoreModule, SessionModule, WebhookModule, OperationsModule] })
export class MerchantModule {}

import { Feature } from '@holdfast/service-host';
import { CrashController } from './crash.controller';
import { DeadLetterController } from './dead-letter.controller';

@Feature({ controllers: [CrashController, DeadLetterController] })
export class OperationsModule {}

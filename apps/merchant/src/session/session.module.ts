import { Feature } from '@holdfast/service-host';
import { IdentityController } from '../key/identity.controller';
import { KeyHolders } from '../key/key-holders';
import { SessionsAndLinks } from '../migrations/sessions';
import { Passes } from './passes';
import { SessionController } from './session.controller';

@Feature({
  controllers: [SessionController, IdentityController],
  providers: [Passes, KeyHolders],
  migrations: [SessionsAndLinks],
})
export class SessionModule {}

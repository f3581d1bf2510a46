import { Feature } from '@holdfast/service-host';
import { KeyController } from '../key/key.controller';
import { KeyRow } from '../key/key.entity';
import { Keys } from '../key/key.rules';
import { StoresAndKeys } from '../migrations/stores-and-keys';
import { StoreController } from './store.controller';
import { StoreRow } from './store.entity';
import { Stores } from './store.rules';

@Feature({
  controllers: [StoreController, KeyController],
  entities: [StoreRow, KeyRow],
  migrations: [StoresAndKeys],
  aggregates: [Stores, Keys],
})
export class StoreModule {}

import { Feature } from '@holdfast/service-host';
import { AuditModule } from './audit/audit.module';
import { BankController } from './bank/bank.controller';
import { BankRow } from './bank/bank.entity';
import { Banks } from './bank/bank.rules';
import { CardController } from './card/card.controller';
import { CardRow, NoticeRow } from './card/card.entity';
import { Cards } from './card/card.rules';
import { ChargeController } from './charge/charge.controller';
import { ChargeRow } from './charge/charge.entity';
import { ChargeHandlers } from './charge/charge.handlers';
import { Charges } from './charge/charge.rules';
import { CustomerController } from './customer/customer.controller';
import { CustomerRow } from './customer/customer.entity';
import { Customers } from './customer/customer.rules';
import { FeedController } from './feed/feed.controller';
import { QuirksRow } from './feed/feed.entity';
import { FeedHandlers } from './feed/feed.handlers';
import { Feeds } from './feed/feed.rules';
import { BankTables, FullChargePages } from './migrations/banks';
import { OutsideController } from './outside/outside.controller';
import { Outside } from './outside/outside.rules';
import { SettlementController } from './settlement/settlement.controller';
import { SettlementRow } from './settlement/settlement.entity';
import { Settlements } from './settlement/settlement.rules';

@Feature({
  imports: [AuditModule],
  controllers: [
    BankController,
    CustomerController,
    CardController,
    ChargeController,
    ChargeHandlers,
    SettlementController,
    OutsideController,
    FeedController,
    FeedHandlers,
  ],
  entities: [BankRow, CustomerRow, CardRow, NoticeRow, ChargeRow, SettlementRow, QuirksRow],
  migrations: [BankTables, FullChargePages],
  aggregates: [Banks, Customers, Cards, Charges, Settlements, Outside, Feeds],
})
export class BankModule {}

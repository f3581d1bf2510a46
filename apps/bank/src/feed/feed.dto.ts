import { Amount, Choice, Currency, Flag, Integer, List, Text, Time } from '@holdfast/http-api';
import { MAX_AMOUNT } from '@holdfast/money';
import { MAX_LATENCY_MS } from '../bank/bank.dto';
import { ENTRY_KINDS } from '../ledger/ledger.rules';
import { FEED_ANSWERS, FEED_IDS, ROW_FAULTS, type Quirks, type RowFault } from './feed.rules';

class FeedRowFault {
  @Text({ max: 128, description: 'The id of a payment, refund, payout or card transaction; any text for extra.' })
  reference!: string;
  @Choice(ROW_FAULTS) fault!: RowFault['fault'];
  @Amount({
    min: -MAX_AMOUNT,
    optional: true,
    description: 'What the row shows, for amount and extra. Money in is positive.',
  })
  amount?: number;
}

export class FeedFaults {
  @Text({ max: 64, optional: true, description: "For a card's feed." }) cardId?: string;
  @Text({ max: 64, optional: true, description: "For the feed of a store's settlement account." }) storeId?: string;
  @Choice(FEED_ANSWERS, { optional: true }) answer?: Quirks['answer'];
  @Integer({ max: MAX_LATENCY_MS, optional: true, description: 'Each answer comes this late.' }) latencyMs?: number;
  @Choice(FEED_IDS, { optional: true }) ids?: Quirks['ids'];
  @List(() => FeedRowFault, { max: 100, optional: true }) rows?: FeedRowFault[];
}

export class BankTransaction {
  @Text() id!: string;
  @Choice(ENTRY_KINDS) kind!: string;
  @Integer({ min: Number.MIN_SAFE_INTEGER, description: 'Money in is positive.' }) amount!: number;
  @Currency() currency!: string;
  @Text() description!: string;
  @Flag() pending!: boolean;
  @Time() bookedAt!: string;
}

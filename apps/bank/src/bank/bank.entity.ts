import { StreamRow } from '@holdfast/event-store';
import { Entity } from 'typeorm';
import type { BankState } from './bank.rules';

@Entity('banks')
export class BankRow extends StreamRow<BankState> {}

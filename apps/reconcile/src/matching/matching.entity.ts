import { StreamRow } from '@holdfast/event-store';
import { Entity } from 'typeorm';
import type { MatchingState } from './matching.rules';

@Entity('matchings')
export class MatchingRow extends StreamRow<MatchingState> {}

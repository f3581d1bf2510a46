import { StreamRow } from '@holdfast/event-store';
import { Entity } from 'typeorm';
import type { QuirksState } from './feed.rules';

@Entity('feeds')
export class QuirksRow extends StreamRow<QuirksState> {}

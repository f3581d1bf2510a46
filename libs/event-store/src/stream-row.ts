import { Column, PrimaryColumn, type ValueTransformer } from 'typeorm';

/** PostgreSQL sends bigint as text. Amounts and counters are safe integers; sums that may not be need BigInt. */
export const AS_NUMBER: ValueTransformer = {
  from: (value: string | null) => (value === null ? null : Number(value)),
  to: (value: unknown) => value,
};

/** The columns of `streamTableV1`. Entities are for reading: only the runner writes these tables. */
export abstract class StreamRow<State> {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'store_id', nullable: true }) storeId!: string | null;
  @Column('integer') version!: number;
  @Column('boolean', { name: 'in_flight' }) inFlight!: boolean;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'updated_at' }) updatedAt!: Date;
  @Column('json') state!: State;
}

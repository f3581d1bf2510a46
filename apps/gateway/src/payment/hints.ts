import { Runner, type Origin } from '@holdfast/event-store';
import type { Command } from '@holdfast/rules';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { PaymentRow } from './payment.entity';

/** A processor's hint names only a payment. What follows from it belongs to that payment's store and timeline. */
@Injectable()
export class Hints {
  constructor(
    private readonly database: DataSource,
    private readonly runner: Runner,
  ) {}

  /** Does nothing if there is no such payment, or if the origin names another store. */
  async follow(paymentId: string, command: Command, origin: Origin): Promise<void> {
    const row = await this.database.manager.findOneBy(PaymentRow, { id: paymentId });
    if (!row || (origin.storeId !== null && origin.storeId !== row.storeId)) return;
    await this.runner.run(command, {
      ...origin,
      storeId: row.storeId,
      correlationId: row.state.checkoutId ?? paymentId,
    });
  }
}

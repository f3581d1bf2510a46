import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { BankRow } from '../transaction/transaction.rules';

const PAGE_ROWS = 2000;

/** Raw rows between fetching and comparing. They mean nothing until an event names their result. */
@Injectable()
export class StagedRows {
  constructor(private readonly database: DataSource) {}

  async put(resultId: string, rows: readonly BankRow[]): Promise<void> {
    for (let start = 0; start < rows.length; start += PAGE_ROWS) {
      await this.database.query('INSERT INTO staged_rows (result_id, rows) VALUES ($1, $2)', [
        resultId,
        Buffer.from(JSON.stringify(rows.slice(start, start + PAGE_ROWS))),
      ]);
    }
  }

  async take(resultId: string): Promise<BankRow[]> {
    const rows: BankRow[] = [];
    for (let after = '0'; ;) {
      const pages = await this.database.query<{ page: string; rows: Buffer }[]>(
        'SELECT page, rows FROM staged_rows WHERE result_id = $1 AND page > $2 ORDER BY page LIMIT 3',
        [resultId, after],
      );
      for (const page of pages) rows.push(...(JSON.parse(page.rows.toString()) as BankRow[]));
      if (pages.length < 3) return rows;
      after = pages[2]!.page;
    }
  }

  async drop(resultId: string): Promise<void> {
    await this.database.query('DELETE FROM staged_rows WHERE result_id = $1', [resultId]);
  }

  /** Rows whose result was dropped, refused or applied just before a crash. */
  async dropOrphans(): Promise<void> {
    await this.database.query(
      `DELETE FROM staged_rows WHERE staged_at < now() - interval '1 hour' AND result_id NOT IN (
         SELECT json_array_elements(state -> 'results') ->> 'id' FROM accounts WHERE in_flight)`,
    );
  }
}

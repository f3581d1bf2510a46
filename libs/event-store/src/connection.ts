import { Client, type QueryArrayResult } from 'pg';

// The runner only ever reaches rows by key. A plan made while a table was empty would scan it for ever after, and index
// order is also the one order in which replicas lock rows.
const SETTINGS = `SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan`;

/** The runner's own connection, on which each distinct statement is prepared once. */
export class Connection {
  private client: Client | undefined;
  private readonly names = new Map<string, string>();

  /** After `onLost`, the next query may reach another server, or one that was restored. */
  constructor(
    private readonly url: string,
    private readonly onLost: () => void,
  ) {}

  async query<Row extends unknown[]>(text: string, values: unknown[]): Promise<QueryArrayResult<Row>> {
    let name = this.names.get(text);
    if (name === undefined) this.names.set(text, (name = `s${this.names.size}`));
    return (this.client ?? (await this.open())).query<Row>({ name, text, values, rowMode: 'array' });
  }

  /** Tries a statement and takes it back. */
  async rehearse(text: string, values: unknown[]): Promise<void> {
    await this.query('BEGIN', []);
    try {
      await this.query(text, values);
    } finally {
      await this.query('ROLLBACK', []);
    }
  }

  /** The next query connects again. */
  async close(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.end();
  }

  private async open(): Promise<Client> {
    const client = new Client({
      connectionString: this.url,
      connectionTimeoutMillis: 5000,
      query_timeout: 60_000,
      keepAlive: true,
    });
    client.on('error', () => {
      if (this.client === client) this.client = undefined;
      this.onLost();
    });
    await client.connect();
    this.client = client;
    await client.query(SETTINGS);
    return client;
  }
}

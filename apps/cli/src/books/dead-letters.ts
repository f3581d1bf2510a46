import { connect, type ConnectionOptions } from '../system/connect';

export async function listDeadLetters(options: ConnectionOptions & { json?: boolean }): Promise<void> {
  let count = 0;
  for await (const letter of connect(options).list('/v1/dead-letters')) {
    const { id, createdAt, service, kind, type, correlationId, error } = letter;
    // An error may quote a user's text, which must not reach the terminal as control characters.
    const lines = `${id}  ${createdAt}  ${service}  ${kind} ${type}  ${correlationId}\n  ${JSON.stringify(error)}`;
    console.log(options.json ? JSON.stringify(letter) : lines);
    count++;
  }
  if (count === 0 && !options.json) console.log('No dead letters.');
}

export async function retryDeadLetters(given: string[], options: ConnectionOptions & { all?: boolean }): Promise<void> {
  if (given.length > 0 === Boolean(options.all)) throw new Error('give either the ids to retry or --all');
  const holdfast = connect(options);
  // Listed first, because one that fails again comes back under a new id. The oldest goes first.
  const ids = [...given];
  if (options.all) {
    for await (const { id } of holdfast.list('/v1/dead-letters')) ids.push(id);
    ids.reverse();
  }
  for (const id of ids) {
    await holdfast.post('/v1/dead-letters/{id}/retry', { path: { id } });
    console.log(`${id} will run again`);
  }
  if (ids.length === 0) console.log('No dead letters.');
}

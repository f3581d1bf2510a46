import { connect, type ConnectionOptions } from '../system/connect';

/** An audit reads every record, so it gets as long as it needs. */
const PATIENT = { timeoutMs: 0, retryForMs: 10_000 };

export async function audit(options: ConnectionOptions & { json?: boolean; maxAge?: number }): Promise<void> {
  const report = await connect(options).get('/v1/audit', { ...PATIENT, query: { maxAgeSeconds: options.maxAge } });
  if (!report.ok) process.exitCode = 1;
  if (options.json) return console.log(JSON.stringify(report, null, 2));

  const width = Math.max(...report.checks.map(({ name }) => name.length));
  for (const { name, ok, detail } of report.checks)
    console.log(`${ok ? 'ok    ' : 'FAILED'}  ${name.padEnd(width)}  ${detail}`);
  const failures = report.checks.filter(({ ok }) => !ok).length;
  const verdict = report.ok ? 'All checks passed.' : `${failures} of ${report.checks.length} checks failed.`;
  console.log(`\n${verdict} ${report.settled ? 'No work is in flight.' : 'Work in flight was not judged.'}`);
  for (const work of report.inFlight) console.log(`  ${work}`);
}

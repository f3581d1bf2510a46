import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readStatement, UnbalancedStatement, type Hints } from '.';

// Other projects' files, which are not ours to ship.
const folder = process.env.HOLDFAST_STATEMENT_SAMPLES ?? join(__dirname, '../../../../shared/statements');
const index = join(folder, 'expected.json');
const samples = existsSync(index) ? JSON.parse(readFileSync(index, 'utf8')) : [];

function hintsOf({ notes }: { notes: string }): Hints {
  if (notes.includes('SIGN HINT')) return { sign: 'inverted' };
  return notes.includes('hint MDY') ? { dateOrder: 'mdy' } : {};
}

if (samples.length === 0) test.skip('public samples are not present', () => undefined);
else
  test.each(samples)('$file', async (sample) => {
    let bytes = readFileSync(join(folder, sample.file));
    let { currency } = sample;
    // ISO 4217 has withdrawn the litas, so no account can be in it.
    if (currency === 'LTL') [bytes, currency] = [Buffer.from(bytes.toString().replaceAll('LTL', 'EUR')), 'EUR'];
    const read = (hints?: Hints) => readStatement(bytes, { currency, today: '2027-01-01', ...hints });

    if (sample.balancesAgree === false) {
      const error = await read().catch((error) => error);
      expect(error).toBeInstanceOf(UnbalancedStatement);
      expect(error.difference).toBe(sample.closing - sample.opening - sample.sum);
      return;
    }
    const hints = hintsOf(sample);
    for (const hint of Object.keys(hints)) await expect(read()).rejects.toMatchObject({ hint });
    const { entries, opening, closing } = await read(hints);
    expect({
      count: entries.length,
      sum: entries.reduce((sum, { amount }) => sum + amount, 0),
      firstDate: entries.map(({ date }) => date).sort()[0],
      closing: closing ?? null,
    }).toEqual({ count: sample.count, sum: sample.sum, firstDate: sample.firstDate, closing: sample.closing });
    if (sample.opening !== null) expect(opening).toBe(sample.opening);
  });

import { existing } from '@holdfast/rules';
import { GiftBench } from '../card/gift-bench';
import { expireCard, loadCard, setFrozen } from '../card/programme.rules';
import { releaseGifts } from '../hold/hold.rules';
import { Imports } from './import.rules';
import { activateImport, IDLE_LIMIT_MS, stageCards, startImport, tidyImport, undoImport } from './staging.rules';

const row = (id: string, more = {}) => ({ id, codeHash: 'code', last4: '', line: 2, amount: 1999, ...more });
const start = (id: string, rows = 1) =>
  startImport(id, 'sto_test', { currency: 'USD', funding: 'purchased', keyHash: id, rows }, 0);
const stateOf = (bench, id) => existing(bench.streams.get(Imports, id));

function staged(more = {}, rows = 1) {
  const bench = new GiftBench();
  [start('imp_1', rows), stageCards('imp_1', [row('gc_a', more)])].forEach((command) => bench.when(command));
  return bench;
}

function imported(more = {}) {
  const bench = staged(more);
  bench.when(activateImport('imp_1'));
  return bench;
}

describe('an import', () => {
  it('cannot be spent or booked until it is activated', () => {
    const bench = staged();
    expect(bench.reserve('chk_1', 5, ['code'])).toBe('gift_card_not_found');
    expect(bench.when(loadCard('gc_a', 5, 'purchased')).refusal?.code).toBe('not_found');
    expect(bench.ledger).toEqual({});
    bench.when(activateImport('imp_1'));
    expect(bench.reserve('chk_2', 5, ['code'])).toEqual([5]);
    expect(bench.ledger).toEqual({ gift_imported: 1999 });
  });

  it('is not activated in part, and counts a repeated chunk once', () => {
    const bench = staged({}, 2);
    expect(bench.when(stageCards('imp_1', [row('gc_a')])).effects).toEqual([]);
    expect(bench.when(activateImport('imp_1')).refusal).toBeDefined();
  });

  it('skips a card that it has already, however much was spent since', () => {
    const bench = imported().spend('chk_1', 'code', 1001);
    [start('imp_2'), stageCards('imp_2', [row('gc_b')]), activateImport('imp_2')].forEach((step) => bench.when(step));
    expect(stateOf(bench, 'imp_2')).toMatchObject({ status: 'active', count: 0, skipped: 1 });
    expect(bench.ledger.gift_imported).toBe(1999);
  });

  it.each([{ amount: 2000 }, { wasBlocked: true }, { pinHash: 'pin' }, { expiresAt: '2099-01-01T00:00:00.000Z' }])(
    'refuses by line a card that it has with other terms than %j',
    (terms) => {
      const bench = imported();
      bench.when(start('imp_2'));
      expect(bench.when(stageCards('imp_2', [row('gc_b', terms)])).refusal?.detail).toContain('Line 2');
    },
  );

  it('makes way for the next once it has stalled', () => {
    const bench = staged({}, 2);
    bench.when(tidyImport('imp_1', ['gc_a']));
    expect(bench.when(start('imp_2')).refusal?.code).toBe('import_in_progress');
    bench.nowMs += IDLE_LIMIT_MS;
    [tidyImport('imp_1', ['gc_a']), start('imp_2')].forEach((command) => bench.when(command));
    bench.when(stageCards('imp_2', [row('gc_b', { amount: 7 })]));
    expect(bench.when(tidyImport('imp_1', ['gc_a'])).events).toEqual([]);
    bench.when(activateImport('imp_2'));
    expect(bench.reserve('chk_1', 9999, ['code'])).toEqual([7]);
  });

  it('cannot be undone while value is held, or once any has moved', () => {
    const undo = (bench) => bench.when(undoImport('imp_1')).refusal?.code;
    const [held, loaded] = [imported(), imported()];
    loaded.when(loadCard('gc_a', 5, 'purchased'));
    held.reserve('chk_1', 5, ['code']);
    expect([held, loaded, imported().spend('chk_1', 'code', 1)].map(undo)).toEqual(Array(3).fill('import_in_use'));
    [releaseGifts('chk_1'), setFrozen('gc_a', true)].forEach((command) => held.when(command));
    expect(undo(held)).toBeUndefined();
  });

  it('takes back its value and its breakage once when undone, and frees its codes', () => {
    const bench = imported({ expiresAt: '2020-01-01T00:00:00.000Z' });
    [expireCard('gc_a'), undoImport('imp_1'), undoImport('imp_1')].forEach((command) => bench.when(command));
    expect(bench.ledger).toEqual({
      gift_imported: 1999,
      gift_expired: 1999,
      gift_expiry_undone: 1999,
      gift_import_undone: 1999,
    });
    expect(bench.issue('gc_b', 5, { codeHash: 'code' }).reserve('chk_1', 9, ['code'])).toEqual([5]);
  });
});

import { amountReader, dateReader, decodeText, intact, readSheet } from '.';

const spec = {
  names: { code: ['code', 'card number', 'card no'], balance: ['balance', 'amount'], note: ['note'] },
  required: [['code'], ['balance']],
} as const;

async function read(text: string | Buffer, columns?: string) {
  const sheet = await readSheet(decodeText(Buffer.from(text)), { ...spec, columns });
  const amount = amountReader(sheet.column('balance'));
  return sheet.rows.map((row) => [sheet.cell(row, 'code'), amount(sheet.cell(row, 'balance'), 'USD')]);
}

describe('a sheet', () => {
  test.each([
    ['clean', 'code,balance\n007,1234.50\nB,19.99\n'],
    ['BOM and CRLF', '\uFEFFcode,balance\r\n007,1234.50\r\nB,19.99'],
    ['CR', 'code,balance\r007,1234.50\rB,19.99\r'],
    ['UTF-16 with tabs', Buffer.from('\uFEFFcode\tbalance\n007\t1234.50\nB\t19.99', 'utf16le')],
    ['semicolons under titles', 'Cards, March\nAll, by code\n\nCode;Balance\n007;1.234,50\n;\nB;19,99\n'],
    ['a sep line', 'sep=;\ncode;balance\n007;1234,5\nB;19,99'],
    ['symbols and padding', 'Card #, Balance (USD),\n="007", "$1,234.50",\nB, $19.99,'],
    ['the better of two names', 'Amount,BALANCE ,card_number\n5,1234.50,007\n5,19.99,B'],
    ['a repeated header', 'code,balance\n007,1234.50\ncode,balance\nB,19.99'],
  ])('reads the same with %s', async (_, text) => {
    expect(await read(text)).toEqual([
      ['007', 123450],
      ['B', 1999],
    ]);
  });

  test.each([
    ['Nr,Left\nA,1.50', 'code=Nr,balance=left'],
    ['Nr,Left\nA,1.50', 'code=Nr,balance=2'],
    ['x,A,1.50', ',code,balance'],
    ['Code,Amount,Balance\nA,1.50,9.00', 'balance=Amount'],
  ])('follows a mapping: %j with %s', async (text, columns) => {
    expect(await read(text, columns)).toEqual([['A', 150]]);
  });

  test('numbers lines as an editor does, across slices', async () => {
    const rows = Array.from({ length: 20_000 }, (_, at) => `C${at},1.00,"two\nlines"`);
    const sheet = await readSheet(`Title\n\ncode,balance,note\n${rows.join('\n')}`, spec);
    expect(sheet.rows.map(({ line }) => line)).toEqual(rows.map((_, at) => 4 + 2 * at));
  });

  test.each([
    ['', /empty/],
    ['code,worth\nA,1', /No column was found for balance.*"worth"/],
    ['code,balance,balance\nA,1,2', /two columns could be balance/],
    ['code,balance\nA,1\n"B,2\nC,3', /Line 3: a quotation mark/],
    ['code,balance\n"A" x,1\n"B",2\nC,3', /Line 2: a quotation mark/],
    ['PK\x03\x04…', /Save it as CSV/],
  ])('refuses %j', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test('tells a row that an unquoted comma has widened', async () => {
    const sheet = await readSheet('code,balance\nA,1,234.50', spec);
    expect(sheet.overflow(sheet.rows[0]!)?.problem).toMatch(/3 cells/);
  });

  test('asks for the encoding of text that is not UTF-8', () => {
    const bytes = Buffer.from('Café', 'latin1');
    expect(intact(decodeText(bytes))).toMatchObject({ hint: 'encoding' });
    expect(intact(decodeText(bytes, 'windows-1252'))).toBe('Café');
  });
});

describe('an amount', () => {
  test.each([
    ['1999', 'JPY', 1999],
    ['¥1,999', 'JPY', 1999],
    ['1.234', 'KWD', 1234],
    ['1 234,5 €', 'EUR', 123450],
    ["CHF 1'234.50", 'CHF', 123450],
    ['12,34,567.00', 'INR', 123456700],
    ['($12.00)', 'USD', -1200],
    ['12.00-', 'USD', -1200],
    ['\u221212.00', 'USD', -1200],
    ['12.00 DR', 'USD', -1200],
    ['+ £1,100.00', 'GBP', 110000],
    ['12,- kr.', 'DKK', 1200],
    ['-.5', 'USD', -50],
    ['-0.00', 'USD', 0],
  ])('%s in %s is %d', (text, currency, amount) => {
    expect(amountReader([text])(text, currency)).toBe(amount);
  });

  test.each(['1,234', '1.234', '6.0E+15', '€5.00', '1.2.3', '1,23,4', 'n/a', '', '0.001', '99999999999.00', '-5 CR'])(
    '%j is refused in USD',
    (text) => expect(amountReader([text])(text, 'USD')).toHaveProperty('problem'),
  );

  test('takes its decimal mark from its column, or from the hint', () => {
    expect(amountReader(['1,234', '19.99'])('1,234', 'USD')).toBe(123400);
    expect(amountReader(['1,234', '19,99'])('1,234', 'KWD')).toBe(1234);
    expect(amountReader(['1.234'], 'comma')('1.234', 'EUR')).toBe(123400);
    expect(amountReader(['19.99', '19,99'])('19,99', 'USD')).toMatchObject({ hint: 'decimal' });
  });
});

describe('a date', () => {
  test.each([
    '2024-03-05',
    '2024-03-05T23:10:00.123-05:00',
    '2024/3/5 9:10 PM',
    '20240305',
    '05.03.2024',
    '5 Mar 2024',
    '05-MAR-24',
    'March 5th, 2024',
    '5. März 2024',
    '2024年3月5日',
  ])('%s is 5 March', (text) => expect(dateReader([text])(text)).toBe('2024-03-05'));

  test('takes its order from its column, or from the hint', () => {
    expect(dateReader(['05/03/2024', '13/03/2024'])('05/03/2024')).toBe('2024-03-05');
    expect(dateReader(['05/03/24', '05/13/24'])('05/03/24')).toBe('2024-05-03');
    expect(dateReader(['05/03/2024'], 'mdy')('05/03/2024')).toBe('2024-05-03');
  });

  test.each([[['05/03/2024']], [['24/03/05', '24/03/06']], [['13/03/2024', '03/13/2024']]])(
    'is refused where %j leaves the order open',
    (column) => expect(dateReader(column)(column.at(-1)!)).toMatchObject({ hint: 'dateOrder' }),
  );

  test.each(['2024-02-30', '45356', 'soon', ''])('%j is none', (text) => {
    expect(dateReader([text])(text)).toEqual({ problem: expect.stringContaining('not a date') });
  });
});

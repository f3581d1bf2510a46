import { readStatement, type Hints } from '.';

const read = (text: string | Buffer, hints: Hints & { currency?: string } = {}) =>
  readStatement(Buffer.from(text), { currency: 'EUR', today: '2027-04-01', ...hints });
const brief = async (...input: Parameters<typeof read>) =>
  (await read(...input)).entries.map(
    ({ date, amount, description, pending }) => `${date} ${amount} ${description}${pending ? ' ?' : ''}`,
  );

const BOTH = ['2027-03-02 -1999 Müller & Co', '2027-03-15 123450 Takings'];

const balance = (code: string, amount: string) =>
  `<Bal><Tp><CdOrPrtry><Cd>${code}</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">${amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>`;
const entry = (amount: string, way: string, date: string, text: string, status = 'BOOK') =>
  `<Ntry><Amt Ccy="EUR">${amount}</Amt><CdtDbtInd>${way}</CdtDbtInd><Sts><Cd>${status}</Cd></Sts><BookgDt><Dt>${date}</Dt></BookgDt><BkTxCd/><AddtlNtryInf>${text}</AddtlNtryInf></Ntry>`;
const camt = (closing = '1314.51', more = '') => `<?xml version="1.0"?>
<Document><BkToCstmrStmt><Stmt><Acct><Id><IBAN>DE01</IBAN></Id></Acct>${balance('OPBD', '100')}${balance('CLBD', closing)}
${entry('19.99', 'DBIT', '2027-03-02', 'M&#252;ller &amp; Co')}${entry('1234.5', 'CRDT', '2027-03-15', 'Takings')}${more}
</Stmt></BkToCstmrStmt></Document>`;
const mt940 = (account = 'DE01', closing = '1314,51') =>
  `:20:X\n:25:${account}\n:28C:1\n:60F:C270301EUR100,\n:61:2703020302DR19,99NTRFNONREF\n:86:Müller\n& Co\n:61:270315C1234,5NTRFNONREF//B2\n:86:Takings\n:62F:C270331EUR${closing}\n-\n`;
const ofx = `OFXHEADER:100\nENCODING:USASCII\nCHARSET:1252\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR<BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20270302230000[-5:EST]<TRNAMT>-19,99<FITID>1<NAME>Müller & Co</STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20270315<TRNAMT>+1234.500<FITID>1<NAME>Takings<MEMO></STMTTRN>
</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>`;

test.each([
  ['camt.053', camt()],
  ['camt.053 with prefixes', camt().replace(/<(\/?)(?=[A-Z])/g, '<$1ns2:')],
  ['camt.053 with an entry for information', camt(undefined, entry('5', 'DBIT', '2027-03-16', 'x', 'INFO'))],
  ['MT940', mt940()],
  ['MT940 in its envelope', `{1:F01BANK}{2:O940}{4:\r\n${mt940().replace('\n-\n', '\n-}').replaceAll('\n', '\r\n')}`],
  ['MT940 with a line broken before its amount', mt940().replace('DR19', 'DR\n19')],
  ['MT940 twice over', mt940() + mt940()],
  ['OFX', Buffer.from(ofx, 'latin1')],
  ['OFX saved again as UTF-8', ofx],
  ['OFX with unsigned debits', ofx.replace('-19,99', '19,99')],
  ['CSV', 'Date,Description,Amount\n2027-03-02,Müller & Co,-19.99\n2027-03-15,Takings,1234.50'],
  [
    'CSV from Germany',
    'Umsätze\n\nBuchungstag;Verwendungszweck;Betrag (EUR)\n02.03.27;Müller & Co;-19,99\n15.03.27;Takings;1.234,50\nSumme;;1.214,51',
  ],
  [
    'CSV with two columns',
    'Date,Details,Paid out,Paid in,Balance\n1 Mar 2027,Opening balance,,,100\n2 Mar 2027,Müller & Co,-19.99,,80.01\n15 Mar 2027,Takings,,"1,234.50","1,314.51"',
  ],
  ['CSV with a flag', 'Datum;Omschrijving;Af Bij;Bedrag\n20270302;Müller & Co;Af;19,99\n20270315;Takings;Bij;1234,50'],
  [
    'CSV with fees and a refused row',
    'Completed Date,Description,Amount,Fee,State,Balance\n2027-03-02,Müller & Co,-19.99,0,COMPLETED,80.01\n,Shop,-5,0,REVERTED,\n2027-03-15,Takings,1235,0.50,COMPLETED,1314.51',
  ],
  ['CSV without a header', '"03/02/2027","-19.99","*","","Müller & Co"\n"03/15/2027","1234.50","*","","Takings"'],
])('reads %s', async (_, file) => expect(await brief(file)).toEqual(BOTH));

test.each([
  ['camt.053', camt('1314.71')],
  ['MT940', mt940('DE01', '1314,71')],
  ['CSV', 'Date,Amount,Balance\n2027-03-02,-19.99,80.01\n2027-03-15,1234.50,1314.71'],
])('says by how much a %s file is off', async (_, file) => {
  await expect(read(file)).rejects.toMatchObject({
    difference: 20,
    message: expect.stringContaining('off by 0.20 EUR'),
  });
});

test.each<[string, string | Buffer, Hints, string]>([
  ['dateOrder', 'Date,Amount\n02/03/2027,-1.00', { dateOrder: 'dmy' }, '2027-03-02 -100 '],
  ['decimal', 'Date;Amount\n2027-03-02;-1.000', { decimal: 'comma' }, '2027-03-02 -100000 '],
  ['sign', 'Date,Amount\n2027-03-02,1.00\n2027-03-03,2.00 CR', { sign: 'inverted' }, '2027-03-02 -100 '],
  [
    'encoding',
    Buffer.from('Date,Amount,Text\n2027-03-02,-1,Café', 'latin1'),
    { encoding: 'cp1252' },
    '2027-03-02 -100 Café',
  ],
  ['columns', 'When,How much\n2027-03-02,-1', { columns: 'date=When,amount=2' }, '2027-03-02 -100 '],
  ['columns', 'Date,Amount,Balance\n2027-03-02,-1,9\n2027-03-09,-1,2', { columns: 'balance=' }, '2027-03-02 -100 '],
  ['account', mt940('DE01') + mt940('DE02'), { account: 'de 02' }, BOTH[0]!],
])('asks for the hint %s, and follows it', async (hint, file, hints, first) => {
  await expect(read(file)).rejects.toMatchObject({ hint, message: expect.stringContaining(`${hint}=`) });
  expect((await brief(file, hints))[0]).toBe(first);
});

test.each([
  [camt().replace('<Document>', '<!DOCTYPE d [<!ENTITY a "b">]><Document>'), /DOCTYPE/],
  [camt().slice(0, -40), /cut short/],
  [camt().replace('</Ntry>', ''), /<Ntry> is not closed/],
  [`<Document><BkToCstmrStmt>${'<a>'.repeat(500)}`, /nested too deeply/],
  [camt().replaceAll('EUR', 'USD'), /in USD, and the account is in EUR/],
  [ofx.slice(0, ofx.lastIndexOf('<STMTTRN>')), /cut short/],
  [mt940().replace(/:62F.*/, ''), /cut short/],
  [mt940().replace('C1234,5', 'X1234,5'), /Line 8: .* is not a statement line/],
  ['Date,Amount\n2027-03-02,1,234.50', /Line 2: the row has 3 cells/],
  ['Date,Amount\n2027-03-02,1\n,2', /Line 3: the row has an amount and no date/],
  ['Date,Text,Amount\n2027-03-02,Shop', /Line 2: the row has a date and no amount/],
  ['Date,Amount,Currency\n2027-03-02,1,EUR\n2027-03-02,1,USD', /in USD/],
  ['<html></html>', /neither/],
  ['Date,Amount,Balance\n2027-03-02,,5\n2027-03-03,1,6', /Line 2: the row has a date and no amount/],
  ['Date,Amount,Type\n2027-03-02,5,Debit\n2027-03-03,-1,Credit', /sign=inverted/],
])('refuses a damaged file (%#)', (file, message) => expect(read(file)).rejects.toThrow(message));

test('leaves pending entries out of the balance', async () => {
  expect(await brief(camt(undefined, entry('5', 'DBIT', '2027-03-16', 'Hold', 'PDNG')))).toEqual([
    ...BOTH,
    '2027-03-16 -500 Hold ?',
  ]);
});

test('puts an MT940 booking day in the year nearest its value date', async () => {
  const file = ':25:A\n:60F:C261231EUR0,\n:61:2612310102C1,NMSCX\n:61:2701021231RD1,NMSCY\n:62F:C270102EUR2,';
  expect(await brief(file)).toEqual(['2027-01-02 100 X', '2026-12-31 100 Y']);
});

test('keeps a merchant called Total, and rows that are sorted against their balances', async () => {
  const file = 'Date,Description,Amount,Balance\n2027-03-02,TOTAL,-1,7\n2027-03-02,B,-2,8\n2027-03-03,C,-4,3';
  expect(await read(file)).toMatchObject({ entries: { length: 3 }, opening: 1000, closing: 300 });
});

test('does not take a column of dashes for signs', async () => {
  expect(await brief('Date,Amount,Branch\n2027-03-02,1,-')).toEqual(['2027-03-02 100 ']);
});

test('finds a payout id in capitals', async () => {
  const id = `po_${'ab'.repeat(16)}`;
  const { entries } = await read(`Date,Description,Amount,Reference\n2027-03-02,Payout,1,${id.toUpperCase()}`);
  expect(entries[0]?.reference).toBe(id);
});

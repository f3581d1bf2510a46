import { locate, parseMapping, type ColumnNames, type Located, type Mapping, type Positions } from './columns';
import { previewRows, readRows, type SheetRow } from './rows';
import { quoted, UnreadableFile, type Unreadable } from './unreadable';

export { headingKey, type ColumnNames, type Positions } from './columns';

export interface SheetSpec<Field extends string> {
  readonly names: ColumnNames<Field>;
  /** One field of each group must be there. */
  readonly required: readonly (readonly NoInfer<Field>[])[];
  /** The user's mapping: `code=Card No,balance=3`, or the fields in column order. */
  readonly columns?: string;
  readonly maxRows?: number;
  /** Works out the columns of a file without a header, where its rows prove them. */
  infer?(rows: readonly SheetRow[]): Positions<NoInfer<Field>> | undefined;
}

// In order of preference: a comma is the likeliest to be mere text.
const DELIMITERS = ['\t', ';', '|', ','];
const HEADER_WITHIN_ROWS = 60;

export class Sheet<Field extends string> {
  constructor(
    readonly positions: Positions<Field>,
    /** Without empty rows, and without repeats of the header. */
    readonly rows: readonly SheetRow[],
    readonly header?: SheetRow,
    /** What stands above the header. */
    readonly title: readonly SheetRow[] = [],
  ) {}

  has(field: Field): boolean {
    return this.positions[field] !== undefined;
  }

  /** Empty if the file has no such column. */
  cell(row: SheetRow | undefined, field: Field): string {
    const position = this.positions[field];
    return position === undefined ? '' : (row?.cells[position] ?? '');
  }

  column(field: Field): string[] {
    return this.rows.map((row) => this.cell(row, field));
  }

  heading(field: Field): string {
    return this.cell(this.header, field);
  }

  /** A row with more cells than the header may have had one cut in two, as by the comma of an unquoted 1,234.50. */
  overflow(row: SheetRow): Unreadable | undefined {
    const width = this.header?.cells.length ?? Infinity;
    if (row.cells.length <= width) return undefined;
    return {
      problem: `the row has ${row.cells.length} cells and the header ${width}. Quote cells that hold the delimiter.`,
    };
  }
}

/** Finds the delimiter, the header and the columns of CSV text. Throws UnreadableFile. */
export async function readSheet<Field extends string>(source: string, spec: SheetSpec<Field>): Promise<Sheet<Field>> {
  if (source.startsWith('PK\x03\x04') || source.startsWith('%PDF') || source.slice(0, 8).includes('\x11')) {
    throw new UnreadableFile({ problem: 'The file is a workbook, an archive or a PDF. Save it as CSV.' });
  }
  const text = source.replace(/\r\n?/g, '\n').replace(/^"?sep=.*/i, '');
  const mapping = parseMapping(spec.columns ?? '', Object.keys(spec.names) as Field[]);
  const trials = DELIMITERS.map((delimiter) => {
    const preview = previewRows(text, delimiter, HEADER_WITHIN_ROWS);
    return { delimiter, evenRows: evenRowsOf(preview), header: bestHeader(preview, spec, mapping) };
  });
  const { delimiter, header } = trials.reduce((best, trial) =>
    (trial.header.score - best.header.score || trial.evenRows - best.evenRows) > 0 ? trial : best,
  );

  const rows = await readRows(text, delimiter, spec.maxRows);
  const headerRow = rows[header.index];
  if (!headerRow) throw new UnreadableFile({ problem: 'The file is empty.' });
  if (header.missing !== undefined) {
    const inferred = mapping.size === 0 && header.named < 2 ? spec.infer?.(rows) : undefined;
    if (inferred) return new Sheet(inferred, rows);
    const headings = headerRow.cells.slice(0, 30).map(quoted).join(', ');
    // Without a header, the first row is data, which may be secret.
    const seen = header.named > 0 ? `The header on line ${headerRow.line} has ${headings}.` : 'No header was found.';
    const problem = `No column was found for ${header.missing}. ${seen} Map it by heading or position, as in columns=${header.missing}=2.`;
    throw new UnreadableFile({ problem, hint: 'columns' });
  }
  if (header.named === 0) return new Sheet(header.positions, rows);
  const doubled = header.doubled.find((field) => spec.required.flat().includes(field));
  if (doubled !== undefined) {
    const problem = `two columns could be ${doubled}. Choose one by position, as in columns=${doubled}=2.`;
    throw new UnreadableFile({ problem, hint: 'columns' }, headerRow.line);
  }
  const isHeader = ({ cells }: SheetRow) => headerRow.cells.every((heading, at) => cells[at] === heading);
  const body = rows.slice(header.index + 1).filter((row) => !isHeader(row));
  return new Sheet(header.positions, body, headerRow, rows.slice(0, header.index));
}

interface Header<Field extends string> extends Located<Field> {
  readonly index: number;
  readonly missing?: Field;
  readonly score: number;
}

function bestHeader<Field extends string>(
  preview: readonly string[][],
  spec: SheetSpec<Field>,
  mapping: Mapping<Field>,
): Header<Field> {
  const candidates = (preview.length > 0 ? preview : [[]]).map((cells, index): Header<Field> => {
    const located = locate(cells, spec.names, mapping);
    const isAbsent = (field: Field) => located.positions[field] === undefined;
    const missing =
      [...mapping.keys()].find((field) => mapping.get(field) !== '' && isAbsent(field)) ??
      spec.required.find((group) => group.every(isAbsent))?.[0];
    // Where positions alone are mapped, one word in a row of data must not make it the header.
    const byPosition = [...mapping.values()].every((target) => typeof target === 'number' || target === '');
    const isData = byPosition && located.named < 2 && cells.some((cell) => /\d{2}/.test(cell));
    const named = isData ? 0 : located.named;
    return { ...located, named, index, missing, score: named + (missing === undefined ? 1000 : 0) };
  });
  return candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best));
}

/** How many rows share the commonest width. */
function evenRowsOf(preview: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of preview) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

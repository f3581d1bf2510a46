import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import Papa from 'papaparse';
import { UnreadableFile } from './unreadable';

export interface SheetRow {
  /** Where the row starts in the file, from 1. */
  readonly line: number;
  /** Trimmed, and without the empty ones at the end. */
  readonly cells: readonly string[];
}

const SLICE_CHARS = 128 * 1024;
const MAX_ROW_CHARS = 1024 * 1024;

/** Every row that has anything in it. Other work gets a turn between slices. Lines must end in `\n`. */
export function readRows(text: string, delimiter: string, maxRows = Infinity): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  let line = 1;
  let lineAtSlice = 0;
  let charsInRow = 0;

  async function* slices(source: string) {
    for (let start = 0; start < source.length; start += SLICE_CHARS) {
      charsInRow = line === lineAtSlice ? charsInRow + SLICE_CHARS : 0;
      lineAtSlice = line;
      if (charsInRow > MAX_ROW_CHARS) throw new UnreadableFile({ problem: 'the row does not end.' }, line);
      yield source.slice(start, start + SLICE_CHARS);
      await setImmediate();
    }
  }

  return new Promise((resolve, reject) => {
    Papa.parse<string[]>(Readable.from(slices(withoutPadding(text, delimiter))), {
      delimiter,
      newline: '\n',
      step({ data, errors }) {
        const innerLines = data.reduce((count, cell) => count + lineBreaksIn(cell), 0);
        // A stray quote within one line is harmless, but one that runs on swallows the rows below it.
        if (errors.some(({ code }) => code === 'MissingQuotes' || innerLines > 0)) {
          throw new UnreadableFile({ problem: 'a quotation mark is opened and not closed.' }, line);
        }
        const cells = tidy(data);
        if (cells.length > 0 && rows.push({ line, cells }) > maxRows) {
          throw new UnreadableFile({ problem: `The file has more than ${maxRows} rows. Send it in parts.` });
        }
        line += 1 + innerLines;
      },
      complete: () => resolve(rows),
      error: reject,
    });
  });
}

/** The cells of the first rows, for trying a delimiter. */
export function previewRows(text: string, delimiter: string, count: number): string[][] {
  const start = withoutPadding(text.slice(0, SLICE_CHARS), delimiter);
  const { data } = Papa.parse<string[]>(start, { delimiter, newline: '\n', preview: count });
  return data.map(tidy).filter((cells) => cells.length > 0);
}

/** The parser takes a quote for text when spaces come before it. */
function withoutPadding(text: string, delimiter: string): string {
  if (!text.includes(`${delimiter} "`)) return text;
  return text.replace(new RegExp(`("[^"]*")|(?<=[${delimiter}]) +(?=")`, 'g'), '$1');
}

function tidy(raw: readonly string[]): string[] {
  // ="0042" is how an export keeps a spreadsheet from dropping leading zeros.
  const cells = raw.map((cell) => (cell.startsWith('="') ? cell.replace(/^="(.*)"\s*$/, '$1') : cell).trim());
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

function lineBreaksIn(cell: string): number {
  return cell.includes('\n') ? cell.split('\n').length - 1 : 0;
}

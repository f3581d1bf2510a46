import { UnreadableFile } from '@holdfast/spreadsheet';
import { Parser } from 'htmlparser2';
import { setImmediate } from 'node:timers/promises';

const SLICE_CHARS = 128 * 1024;
const MAX_DEPTH = 100;
const MAX_OPEN_ELEMENTS = 500_000;

export class Element {
  text = '';
  readonly children: Element[] = [];

  constructor(
    readonly name: string,
    readonly attributes: Readonly<Record<string, string>> = {},
  ) {}

  /** The elements at a path such as `BookgDt/Dt`. */
  all(path: string): Element[] {
    let found: Element[] = [this];
    for (const step of path.split('/')) {
      const next: Element[] = [];
      for (const { children } of found) for (const child of children) if (child.name === step) next.push(child);
      if ((found = next).length === 0) break;
    }
    return found;
  }

  /** The first text at any of these paths. */
  at(...paths: string[]): string | undefined {
    for (const path of paths) for (const { text } of this.all(path)) if (text) return text;
    return undefined;
  }

  /** The first element of this name, however deep. */
  find(name: string): Element | undefined {
    for (const child of this.children) {
      const found = child.name === name ? child : child.find(name);
      if (found) return found;
    }
    return undefined;
  }

  everyText(): string {
    return [this.text, ...this.children.map((child) => child.everyText())].join(' ');
  }
}

export interface MarkupReader {
  /** SGML leaves end tags out, and ignores letter case. */
  readonly isLenient: boolean;
  /** Sees each element as it ends, without its namespace prefix. One that it takes is not kept. */
  take(element: Element): boolean;
}

/** Reads XML in slices, holding only what is not taken. The parser knows no entities but XML's own five. */
export async function readMarkup(text: string, { isLenient, take }: MarkupReader): Promise<Element> {
  const root = new Element('');
  const open = [root];
  const heldBefore: number[] = [];
  let held = 0;
  const fail = (problem: string) => {
    let line = 1;
    for (let at = text.indexOf('\n'); at !== -1 && at < parser.startIndex; at = text.indexOf('\n', at + 1)) line++;
    throw new UnreadableFile({ problem }, line);
  };

  const parser: Parser = new Parser(
    {
      onprocessinginstruction(name) {
        if (name.startsWith('!')) fail('a statement may not have a DOCTYPE or define entities.');
      },
      onopentag(tag, attributes) {
        const name = tag.slice(tag.indexOf(':') + 1);
        heldBefore.push(held++);
        if (open.push(new Element(isLenient ? name.toUpperCase() : name, attributes)) > MAX_DEPTH)
          fail('the elements are nested too deeply.');
        if (held > MAX_OPEN_ELEMENTS) fail('there are too many elements in one place.');
      },
      ontext(part) {
        open.at(-1)!.text += part;
      },
      onclosetag(_tag, isImplied) {
        const element = open.pop()!;
        // <Empty/> counts as implied too.
        if (isImplied && !isLenient && (element.text !== '' || element.children.length > 0))
          fail(`<${element.name}> is not closed.`);
        element.text = element.text.trim();
        const heldOutside = heldBefore.pop()!;
        try {
          if (take(element)) held = heldOutside;
          else open.at(-1)!.children.push(element);
        } catch (error) {
          if (error instanceof UnreadableFile && error.constructor === UnreadableFile && !error.hint)
            fail(error.message);
          throw error;
        }
      },
    },
    { xmlMode: true, lowerCaseTags: isLenient },
  );
  for (let start = 0; start < text.length; start += SLICE_CHARS) {
    parser.write(text.slice(start, start + SLICE_CHARS));
    await setImmediate();
  }
  if (open.length > 1)
    throw new UnreadableFile({ problem: `The file is cut short: <${open[1]?.name}> is not closed.` });
  return root;
}

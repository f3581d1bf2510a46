import type { ReactNode } from 'react';
import { ChoiceField, TextField, type Entries } from './fields';

export const FROM_THE_FILE = ['', 'As the file shows'] as const;

/** A file, and the hints that are needed only when it can be read in two ways. `children` are further hints. */
export function FileFields({
  about,
  columnsExample,
  children,
}: {
  about: string;
  columnsExample: string;
  children?: ReactNode;
}) {
  return (
    <>
      <TextField name="file" label="File" type="file" required hint={about} />
      <details>
        <summary>Hints, for a file that can be read in two ways</summary>
        <div className="dialog-body">
          <ChoiceField
            name="dateOrder"
            label="Date order"
            options={[
              FROM_THE_FILE,
              ['dmy', 'Day, month, year (dmy)'],
              ['mdy', 'Month, day, year (mdy)'],
              ['ymd', 'Year, month, day (ymd)'],
            ]}
          />
          <ChoiceField name="decimal" label="Decimal mark" options={[FROM_THE_FILE, 'point', 'comma']} />
          <TextField name="encoding" label="Encoding" hint="Such as windows-1252." />
          <TextField name="columns" label="Columns" hint={`Such as ${columnsExample}.`} />
          {children}
        </div>
      </details>
    </>
  );
}

export function hintsOf(entries: Entries) {
  return {
    dateOrder: entries.text<'dmy' | 'mdy' | 'ymd'>('dateOrder'),
    decimal: entries.text<'point' | 'comma'>('decimal'),
    encoding: entries.text('encoding'),
    columns: entries.text('columns'),
  };
}

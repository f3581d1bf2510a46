import { useState } from 'react';
import { ChoiceField, Entries, MoneyField, TextField, type Option } from './fields';

/** `name` is both the API's query parameter and the page's own. */
export interface Filter<Name = string> {
  readonly name: Name;
  readonly label: string;
  /** `linked` is set by links from other pages, and shows only then. */
  readonly kind?: 'money' | 'date' | 'linked';
  readonly options?: readonly Option[];
}

export const DATES = [
  { name: 'from', label: 'From', kind: 'date' },
  { name: 'to', label: 'To', kind: 'date' },
] as const;

export type FilterValues = Readonly<Record<string, string>>;

function FilterField({ name, label, kind, options, value }: Filter & { value: string | undefined }) {
  if (kind === 'linked' && !value) return null;
  if (options) {
    // A link may name a choice that is not among the options, and the form must still show that it applies.
    const isListed = !value || options.some((option) => (typeof option === 'string' ? option : option[0]) === value);
    const all: Option[] = [['', 'Any'], ...options, ...(isListed ? [] : [[value, value] as const])];
    return <ChoiceField key={all.length} name={name} label={label} options={all} defaultValue={value} />;
  }
  if (kind === 'money')
    return <MoneyField name={name} label={label} initial={/^\d+$/.test(value ?? '') ? Number(value) : undefined} />;
  return <TextField name={name} label={label} type={kind === 'date' ? 'date' : 'text'} defaultValue={value} />;
}

interface FiltersProps {
  filters: readonly Filter[];
  values: FilterValues;
  onChange(values: FilterValues): void;
}

export function Filters({ filters, values, onChange }: FiltersProps) {
  const isFiltered = Object.keys(values).length > 0;
  const [isUnfolded, setUnfolded] = useState(isFiltered);

  function search(form: HTMLFormElement): void {
    const entries = new Entries(form);
    const given = filters.map(({ name, kind }) => [
      name,
      kind === 'money' ? entries.money(name)?.toString() : entries.text(name),
    ]);
    onChange(Object.fromEntries(given.filter(([, value]) => value !== undefined)) as FilterValues);
  }

  return (
    <>
      <button className="button filters-toggle" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        {isUnfolded ? 'Hide filters' : 'Search and filter'}
      </button>
      <form
        role="search"
        className={`filters ${isUnfolded ? 'unfolded' : ''}`}
        onSubmit={(event) => {
          event.preventDefault();
          search(event.currentTarget);
        }}
      >
        {filters.map((filter) => (
          <FilterField key={`${filter.name} ${values[filter.name]}`} {...filter} value={values[filter.name]} />
        ))}
        <div className="actions">
          <button className="button">Search</button>
          {isFiltered && (
            <button type="reset" className="button" onClick={() => onChange({})}>
              Clear
            </button>
          )}
        </div>
      </form>
    </>
  );
}

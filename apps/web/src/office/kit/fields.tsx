import { exponentOf, MAX_AMOUNT, toMajorUnits } from '@holdfast/money';
import { use, useEffect, useId, useRef, type ComponentProps, type ReactNode } from 'react';
import { formatMoney } from '../../shell/format';
import { StoreContext } from './scope';
import { readTypedAmount } from './typed-amount';
import { label as inLabelCase } from './values';

interface FieldProps {
  name: string;
  label: string;
  hint?: string;
  required?: boolean;
}

export type Option = string | readonly [value: string, label: string];

function Labelled({
  label,
  hint,
  children,
}: Pick<FieldProps, 'label' | 'hint'> & { children: (link: object) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, ...input }: FieldProps & ComponentProps<'input'>) {
  return (
    <Labelled label={label} hint={hint}>
      {(link) => <input autoComplete="off" {...link} {...input} />}
    </Labelled>
  );
}

export function ChoiceField({
  label,
  hint,
  options,
  ...select
}: FieldProps & { options: readonly Option[] } & ComponentProps<'select'>) {
  const pairs = options.map((option) =>
    typeof option === 'string' ? ([option, inLabelCase(option)] as const) : option,
  );
  return (
    <Labelled label={label} hint={hint}>
      {(link) => (
        <select {...link} {...select}>
          {pairs.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function CheckField({ label, ...input }: FieldProps & ComponentProps<'input'>) {
  return (
    <label className="check">
      <input type="checkbox" {...input} /> {label}
    </label>
  );
}

interface MoneyFieldProps extends FieldProps {
  /** The store's by default. */
  currency?: string;
  initial?: number;
  min?: number;
  max?: number;
}

/** Typed in major units; `Entries.money` gives minor units. */
export function MoneyField({ label, initial, min = 1, max = MAX_AMOUNT, currency: given, ...field }: MoneyFieldProps) {
  const currency = given ?? use(StoreContext)!.currency;
  const input = useRef<HTMLInputElement>(null);
  // A live update must not change an amount that someone is about to confirm.
  const shown = useRef(initial === undefined ? '' : toMajorUnits(initial, currency)).current;

  function faultOf(text: string): string {
    if (text.trim() === '') return '';
    const amount = readTypedAmount(text, currency);
    const example = toMajorUnits(1250 * 10 ** exponentOf(currency), currency);
    if (amount === undefined) return `Write an amount such as ${example}, with no thousands separator.`;
    if (amount < min) return `The least is ${formatMoney(min, currency)}.`;
    return amount > max ? `The most is ${formatMoney(max, currency)}.` : '';
  }
  const check = () => input.current?.setCustomValidity(faultOf(input.current.value));
  useEffect(check);

  return (
    <TextField
      {...field}
      ref={input}
      label={`${label} (${currency})`}
      inputMode={min < 0 ? 'text' : 'decimal'}
      defaultValue={shown}
      data-currency={currency}
      onInput={check}
    />
  );
}

/** What was entered in a form that the browser has validated. Blank is undefined. */
export class Entries {
  private readonly data: FormData;

  constructor(private readonly form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  text<Value extends string = string>(name: string): Value | undefined {
    return ((this.data.get(name) as string | null)?.trim() || undefined) as Value | undefined;
  }

  texts<Value extends string = string>(name: string): Value[] {
    return this.data.getAll(name) as Value[];
  }

  number(name: string): number | undefined {
    return this.text(name) === undefined ? undefined : Number(this.text(name));
  }

  money(name: string): number | undefined {
    const input = this.form.querySelector<HTMLInputElement>(`[name="${name}"]`);
    return input ? readTypedAmount(input.value, input.dataset.currency!) : undefined;
  }

  file(name: string): File {
    return this.data.get(name) as File;
  }
}

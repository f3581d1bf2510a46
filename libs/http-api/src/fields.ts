import { isCurrency, MAX_AMOUNT } from '@holdfast/money';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { IsDefined, IsOptional, isRFC3339, ValidateBy } from 'class-validator';
import { DateTime } from 'luxon';

export type Shape<Value extends object = object> = new () => Value;

export interface FieldOptions {
  /** In a request, null counts as absent, unless the field is also nullable. */
  readonly optional?: boolean;
  readonly nullable?: boolean;
  readonly description?: string;
}

export interface FieldRule {
  readonly schema: ApiPropertyOptions;
  /** Completes "amount must be …". */
  readonly mustBe: string;
  isValid(value: unknown): boolean;
  /** Runs before the check. */
  normalize?(value: unknown): unknown;
  /** Reads the value from a query string. */
  fromText?(text: string): unknown;
  /** The shape of the object, or of each item of the list. */
  readonly nested?: () => Shape;
}

export type DeclaredField = FieldRule & FieldOptions;

const declared = new Map<object, Map<string, DeclaredField>>();

export function fieldsOf(shape: object): Map<string, DeclaredField> {
  let fields = declared.get(shape);
  if (!fields) {
    const parent: unknown = Object.getPrototypeOf(shape);
    declared.set(shape, (fields = new Map(typeof parent === 'function' ? fieldsOf(parent) : [])));
  }
  return fields;
}

/** Declares a field once, for both validation and the OpenAPI document. */
export function Field(rule: FieldRule, options: FieldOptions = {}): PropertyDecorator {
  const { optional = false, nullable, description } = options;
  return (target, key) => {
    fieldsOf(target.constructor).set(String(key), { ...rule, ...options });
    ApiProperty({ ...rule.schema, required: !optional, nullable, description } as ApiPropertyOptions)(target, key);
    (optional || nullable ? IsOptional() : IsDefined({ message: 'is required' }))(target, key);
    ValidateBy({
      name: 'field',
      validator: { validate: (value) => rule.isValid(value), defaultMessage: () => `must be ${rule.mustBe}` },
    })(target, key);
  };
}

/** PostgreSQL can store neither a NUL nor half of a surrogate pair. */
export function isStorableText(value: unknown): value is string {
  return typeof value === 'string' && !/[\0\p{Surrogate}]/u.test(value);
}

export function Text({
  min = 1,
  max = 255,
  ...options
}: FieldOptions & { min?: number; max?: number } = {}): PropertyDecorator {
  const isValid = (value: unknown) => isStorableText(value) && value.length >= min && value.length <= max;
  return Field(
    {
      schema: { type: String, minLength: min, maxLength: max },
      mustBe: `text of ${min} to ${max} characters, without NUL`,
      isValid,
    },
    options,
  );
}

export function Integer({
  min = 0,
  max = Number.MAX_SAFE_INTEGER,
  unit = '',
  ...options
}: FieldOptions & { min?: number; max?: number; unit?: string } = {}): PropertyDecorator {
  return Field(
    {
      schema: { type: 'integer', minimum: min, maximum: max },
      mustBe: `a whole number${unit && ` of ${unit}`} from ${min} to ${max}`,
      isValid: (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
      fromText: (text) => (/^-?\d+$/.test(text) ? Number(text) : text),
    },
    options,
  );
}

/** Pass `min: 0` or `min: -MAX_AMOUNT` where zero or a negative is meaningful. */
export function Amount(options: FieldOptions & { min?: number } = {}): PropertyDecorator {
  return Integer({ min: 1, max: MAX_AMOUNT, unit: 'minor units', ...options });
}

export function Currency(options?: FieldOptions): PropertyDecorator {
  return Field(
    {
      schema: { type: String, example: 'USD' },
      mustBe: 'an ISO 4217 currency code, such as USD',
      isValid: (value) => typeof value === 'string' && isCurrency(value),
      normalize: (value) => (typeof value === 'string' && /^[a-z]{3}$/i.test(value) ? value.toUpperCase() : value),
    },
    options,
  );
}

export function Choice(values: readonly string[], options?: FieldOptions): PropertyDecorator {
  const isValid = (value: unknown) => values.includes(value as string);
  return Field(
    { schema: { type: String, enum: [...values] }, mustBe: `one of ${values.join(', ')}`, isValid },
    options,
  );
}

export function Flag(options?: FieldOptions): PropertyDecorator {
  return Field(
    {
      schema: { type: Boolean },
      mustBe: 'true or false',
      isValid: (value) => typeof value === 'boolean',
      fromText: (text) => (text === 'true' || text === 'false' ? text === 'true' : text),
    },
    options,
  );
}

/** Arrives as UTC with milliseconds. With `orDate`, a bare date is left as it is, for `instantOf`. */
export function Time({ orDate = false, ...options }: FieldOptions & { orDate?: boolean } = {}): PropertyDecorator {
  const isDate = (value: string) => orDate && /^\d{4}-\d\d-\d\d$/.test(value) && DateTime.fromISO(value).isValid;
  const utcOf = (value: string) =>
    isRFC3339(value) ? DateTime.fromISO(value.replace(' ', 'T'), { zone: 'utc' }).toISO() : null;
  return Field(
    {
      schema: { type: String, format: orDate ? undefined : 'date-time' },
      mustBe: `${orDate ? 'a date such as 2027-01-31, or ' : ''}an RFC 3339 time such as 2027-01-31T09:30:00Z`,
      isValid: (value) =>
        typeof value === 'string' && !value.startsWith('0') && (isDate(value) || utcOf(value) !== null),
      normalize: (value) => (typeof value === 'string' ? (utcOf(value) ?? value) : value),
    },
    options,
  );
}

/** A bare date is in the store's time zone, and stands for its first or its last millisecond. */
export function instantOf(timeOrDate: string, timeZone: string, edge: 'start' | 'end'): Date {
  const time = DateTime.fromISO(timeOrDate, { zone: timeZone });
  return (edge === 'end' && timeOrDate.length === 10 ? time.endOf('day') : time).toJSDate();
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Swagger takes a function for a lazy reference only if it is named `type`. */
function schemaOf(shape: () => Shape): ApiPropertyOptions {
  return { type: () => shape() };
}

export function Nested(shape: () => Shape, options?: FieldOptions): PropertyDecorator {
  return Field({ schema: schemaOf(shape), mustBe: 'an object', isValid: isPlainObject, nested: shape }, options);
}

type ListOptions = FieldOptions & { min?: number; max?: number };

function list(
  schema: object,
  of: string,
  isItem: (item: unknown) => boolean,
  { min = 0, max, ...options }: ListOptions,
  nested?: () => Shape,
): PropertyDecorator {
  return Field(
    {
      schema: { ...schema, isArray: true, minItems: min, maxItems: max },
      mustBe: `a list of ${max === undefined ? `at least ${min}` : `${min} to ${max}`} ${of}`,
      isValid: (value) =>
        Array.isArray(value) && value.length >= min && value.length <= (max ?? Infinity) && value.every(isItem),
      nested,
    },
    options,
  );
}

/** A list in a request must state its `max`. */
export function List(shape: () => Shape, options: ListOptions = {}): PropertyDecorator {
  return list(schemaOf(shape), 'objects', isPlainObject, options, shape);
}

export function Choices(values: readonly string[], options: ListOptions = {}): PropertyDecorator {
  return list(
    { type: String, enum: [...values] },
    `of ${values.join(', ')}`,
    (item) => values.includes(item as string),
    { max: values.length, ...options },
  );
}

/** For replies only. */
export function Texts(options: ListOptions = {}): PropertyDecorator {
  return list({ type: String }, 'texts', isStorableText, options);
}

/** For replies only: an object with any members. */
export function AnyObject(options?: FieldOptions): PropertyDecorator {
  return Field(
    { schema: { type: Object, additionalProperties: true }, mustBe: 'absent', isValid: () => false },
    options,
  );
}

import { validateSync } from 'class-validator';
import { fieldsOf, isPlainObject, type Shape } from './fields';
import { Problem } from './problem';

interface FieldError {
  readonly field: string;
  readonly message: string;
}

const MAX_ERRORS = 20;
const OPTIONS = {
  stopAtFirstError: true,
  forbidUnknownValues: false,
  validationError: { target: false, value: false },
};

/** Only declared fields are entered, so the input's own depth never matters. */
function build(
  shape: Shape,
  input: Record<string, unknown>,
  path: string,
  isText: boolean,
  errors: FieldError[],
): object {
  const fields = fieldsOf(shape);
  const instance = new shape() as Record<string, unknown>;
  for (const name in input) {
    if (errors.length >= MAX_ERRORS) return instance;
    const field = fields.get(name);
    let value = input[name];
    if (!field) errors.push({ field: path + name.slice(0, 100), message: 'is not a known field' });
    if (!field || (value === null && !field.nullable)) continue;
    if (isText && field.fromText && typeof value === 'string') value = field.fromText(value);
    if (field.normalize) value = field.normalize(value);
    if (field.nested && field.isValid(value)) {
      const buildAt = (item: unknown, at: string) =>
        build(field.nested!(), item as Record<string, unknown>, `${path}${name}${at}.`, false, errors);
      value = Array.isArray(value) ? value.map((item, index) => buildAt(item, `[${index}]`)) : buildAt(value, '');
    }
    instance[name] = value;
  }
  for (const { property, constraints = {} } of validateSync(instance, OPTIONS)) {
    errors.push({ field: path + property, message: Object.values(constraints)[0] ?? 'is invalid' });
  }
  return instance;
}

/** Gives the input as an instance of the shape, or throws a problem that names each bad field. */
export function validated<Value extends object>(
  shape: Shape<Value>,
  input: unknown,
  source: 'body' | 'query' = 'body',
): Value {
  if (!isPlainObject(input)) throw Problem.invalid(source, 'must be a JSON object');
  const errors: FieldError[] = [];
  const instance = build(shape, input, '', source === 'query', errors);
  if (errors.length === 0) return instance as Value;
  throw new Problem(
    400,
    'invalid_request',
    `${errors.map(({ field, message }) => `${field} ${message}`).join('; ')}.`,
    { errors },
  );
}

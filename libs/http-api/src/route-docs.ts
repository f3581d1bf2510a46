import {
  ApiBearerAuth,
  ApiBody,
  ApiConsumes,
  ApiExtension,
  ApiHeader,
  ApiOperation,
  ApiParam,
  ApiQuery,
  ApiResponse,
  ApiExtraModels,
  getSchemaPath,
} from '@nestjs/swagger';
import { STATUS_CODES } from 'node:http';
import { STORE_ACCESS } from './access';
import { fieldsOf, Integer, List, Text } from './fields';
import type { RouteDefinition } from './route';

class FieldError {
  @Text() field!: string;
  @Text() message!: string;
}

export class ProblemDocument {
  @Text() type!: string;
  @Text() title!: string;
  @Integer({ min: 400, max: 599 }) status!: number;
  @Text({ description: 'Stable: programs should act on this.' }) code!: string;
  @Text({ max: 10_000 }) detail!: string;
  @List(() => FieldError, { optional: true }) errors?: FieldError[];
}

function whoMay({ access }: RouteDefinition): string[] {
  if (access === 'public' || access === 'any') return [access];
  return access === 'admin' ? ['admin'] : [...STORE_ACCESS[access], 'admin'];
}

function* requestDocs({
  path,
  query,
  body,
  needsKey,
  access,
  headers = {},
}: RouteDefinition): Generator<MethodDecorator> {
  for (const [, name] of path.matchAll(/:(\w+)/g)) yield ApiParam({ name: name!, type: String });
  for (const [name, { schema, optional, description }] of query ? fieldsOf(query) : []) {
    const type = typeof schema.type === 'function' ? schema.type.name.toLowerCase() : schema.type;
    yield ApiQuery({ name, required: !optional, description, schema: { ...(schema as object), type: type as string } });
  }
  if (typeof body === 'string') {
    yield ApiConsumes('application/octet-stream');
    yield ApiBody({ schema: { type: 'string', format: 'binary' } });
  } else if (body) {
    yield ApiBody({ type: body, required: [...fieldsOf(body).values()].some(({ optional }) => !optional) });
  }
  if (access !== 'public') yield ApiBearerAuth('key');
  // Marked optional because the SDK fills it in.
  if (needsKey)
    yield ApiHeader({
      name: 'Idempotency-Key',
      description: 'Required. At most 255 characters; repeat a request under the same key.',
    });
  if (access in STORE_ACCESS)
    yield ApiHeader({ name: 'Holdfast-Store', description: 'With the admin key: the store to act for.' });
  for (const [name, description] of Object.entries(headers)) yield ApiHeader({ name, description });
}

function* responseDocs({ status: usual, alsoAnswers = [], returns }: RouteDefinition): Generator<MethodDecorator> {
  for (const status of [usual, ...alsoAnswers]) {
    const description =
      status === 202 ? 'Not finished: the resource as it stands. Repeat the request.' : STATUS_CODES[status];
    if (typeof returns !== 'object') yield ApiResponse({ status, description, type: returns });
    else
      yield ApiResponse({
        status,
        description,
        content: Object.fromEntries(returns.map((type) => [type, { schema: { type: 'string' } }])),
      });
  }
  yield ApiExtraModels(ProblemDocument);
  const content = { 'application/problem+json': { schema: { $ref: getSchemaPath(ProblemDocument) } } };
  yield ApiResponse({ status: 'default', description: 'A problem document.', content });
}

export function documentRoute(route: RouteDefinition, operationId: string): MethodDecorator[] {
  const { summary, description, path } = route;
  const operation = ApiOperation({
    operationId: operationId.replace('Controller', ''),
    summary,
    description,
    tags: [path.split('/')[2]!],
  });
  return [operation, ApiExtension('x-roles', whoMay(route)), ...requestDocs(route), ...responseDocs(route)];
}

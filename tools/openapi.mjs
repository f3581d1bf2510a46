// Merges the OpenAPI documents that the built services generate from their routes.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isDeepStrictEqual } from 'node:util';

const require = createRequire(import.meta.url);
const { description, version } = JSON.parse(readFileSync('package.json', 'utf8'));
const paths = JSON.parse(readFileSync('apps/edge/src/event-stream/openapi.json', 'utf8'));
const schemas = {};

for (const name of ['checkout', 'gift-card', 'gateway', 'reconcile', 'merchant', 'bank']) {
  const document = await require(`../dist/apps/${name}/main.js`).default.describe();
  // The edge routes by x-service.
  for (const [path, operations] of Object.entries(document.paths)) paths[path] = { ...operations, 'x-service': name };
  for (const [title, schema] of Object.entries(document.components.schemas)) {
    if (/\d$/.test(title))
      throw new Error(`${title} was renamed by the bundler: ${name} has another class of that name`);
    if (title in schemas && !isDeepStrictEqual(schemas[title], schema)) {
      throw new Error(`${name} and another service give different schemas the name ${title}`);
    }
    schemas[title] = schema;
  }
}

const document = {
  openapi: '3.0.3',
  info: { title: 'Holdfast', description, version },
  paths,
  components: { schemas, securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
};
writeFileSync('dist/openapi.json', JSON.stringify(document));

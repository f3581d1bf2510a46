import type { IncomingMessage } from 'node:http';
import { Problem } from './problem';

export const MAX_JSON_BYTES = 1024 * 1024;
export const MAX_UPLOAD_BYTES = 100 * 1024 * 1024;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = () =>
    new Problem(413, 'body_too_large', `The body is over the limit of ${maxBytes / MAX_JSON_BYTES} MB.`);
  const cutShort = () => Problem.invalid('body', 'was cut short');
  if (Number(request.headers['content-length']) > maxBytes) return Promise.reject(tooLarge());
  if (request.destroyed) return Promise.reject(cutShort());
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxBytes) chunks.push(chunk);
      else if (bytes - chunk.length <= maxBytes) reject(tooLarge());
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(cutShort()));
  });
}

/** No body counts as an empty object. */
export function parseJson(bytes: Buffer): unknown {
  try {
    return bytes.length === 0 ? {} : JSON.parse(UTF8.decode(bytes));
  } catch {
    // The parser's own message quotes the body, which may hold a code.
    throw Problem.invalid('body', 'must be valid JSON in UTF-8');
  }
}

/** The same text whatever the order of keys. Only for validated input, whose depth is bounded. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join()}]`;
  const members = value as Record<string, unknown>;
  return `{${Object.keys(members)
    .sort()
    .map((key) => `"${key}":${canonicalJson(members[key])}`)
    .join()}}`;
}

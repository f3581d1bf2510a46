import { decodeBuffer } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { quoted, UnreadableFile, type Unreadable } from './unreadable';

/** Without `encoding`: UTF-8, unless a byte-order mark or an XML declaration says otherwise. */
export function decodeText(bytes: Buffer, encoding?: string): string {
  if (encoding === undefined) return decodeBuffer(bytes, { defaultEncoding: 'utf-8' });
  if (iconv.encodingExists(encoding)) return iconv.decode(bytes, encoding);
  throw new UnreadableFile({ problem: `${quoted(encoding)} is not a known encoding.`, hint: 'encoding' });
}

/** Text that is about to be kept must not have lost letters in decoding. */
export function intact(text: string): string | Unreadable {
  if (!text.includes('\uFFFD')) return text;
  const problem = `${quoted(text)} is not UTF-8. Name the file's encoding, such as encoding=windows-1252.`;
  return { problem, hint: 'encoding' };
}

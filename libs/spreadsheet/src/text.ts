import { decodeBuffer } from 'encoding-sniffer';
import { quoted, UnreadableFile, type Unreadable } from './unreadable';

/** UTF-8, unless a byte-order mark, the caller or an XML declaration says otherwise. */
export function decodeText(bytes: Buffer, encoding?: string): string {
  if (encoding !== undefined && !isEncoding(encoding)) {
    throw new UnreadableFile({ problem: `${quoted(encoding)} is not a known encoding.`, hint: 'encoding' });
  }
  return decodeBuffer(bytes, { userEncoding: encoding, defaultEncoding: 'utf-8' });
}

export function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** Text that is about to be kept must not have lost letters in decoding. */
export function intact(text: string): string | Unreadable {
  if (!text.includes('\uFFFD')) return text;
  const problem = `${quoted(text)} is not UTF-8. Name the file's encoding, such as encoding=windows-1252.`;
  return { problem, hint: 'encoding' };
}

import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  randomBytes,
  type KeyObject,
} from 'node:crypto';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Keyed hashing and encryption under the installation's one secret. */
export class Keyring {
  private readonly hashKey: KeyObject;
  private readonly cipherKey: KeyObject;

  constructor(secret: string) {
    const derive = (purpose: string) => createSecretKey(Buffer.from(hkdfSync('sha256', secret, '', purpose, 32)));
    this.hashKey = derive('holdfast hash');
    this.cipherKey = derive('holdfast cipher');
  }

  /** 132 bits of HMAC-SHA-256, as 22 characters. The purpose keeps equal texts of different kinds apart. */
  hash(purpose: string, text: string | Buffer): string {
    return createHmac('sha256', this.hashKey).update(`${purpose}\0`).update(text).digest('base64url').slice(0, 22);
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.cipherKey, nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64url');
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, 'base64url');
    const decipher = createDecipheriv('aes-256-gcm', this.cipherKey, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }
}

/** 192 random bits behind a prefix that tells secret scanners what it is. */
export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(24).toString('base64url')}`;
}

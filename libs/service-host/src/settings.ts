/** A mistake in how a process was started. It is shown as one line, without a stack. */
export class SettingError extends Error {}

export function requiredSetting(name: string, minLength = 1): string {
  const value = process.env[name];
  if (!value) throw new SettingError(`${name} is not set`);
  if (value.length < minLength) throw new SettingError(`${name} must have at least ${minLength} characters`);
  return value;
}

export function integerSetting(name: string, fallback: number): number {
  const value = process.env[name];
  if (!value) return fallback;
  if (!/^\d+$/.test(value)) throw new SettingError(`${name} must be a whole number`);
  return Number(value);
}

export function flagSetting(name: string): boolean {
  const value = process.env[name] || 'false';
  if (!['true', 'false', '1', '0'].includes(value)) throw new SettingError(`${name} must be true or false`);
  return value === 'true' || value === '1';
}

/** What every process reads from its environment. There is no default secret. */
export class Settings {
  readonly secret = requiredSetting('HOLDFAST_SECRET', 32);
  readonly adminKey = requiredSetting('HOLDFAST_ADMIN_KEY', 24);
  readonly natsUrl = requiredSetting('NATS_URL');
  readonly host = process.env.HOST || '127.0.0.1';
  readonly port = integerSetting('PORT', 8080);
  /** Node's own backlog is 511. Connections past it get no quick 503: the kernel drops them, and they time out. */
  readonly listener = { host: this.host, port: this.port, backlog: 4096 };
  readonly isSandboxOn = flagSetting('HOLDFAST_SANDBOX');
  readonly streamReplicas = integerSetting('HOLDFAST_NATS_REPLICAS', 1);
}

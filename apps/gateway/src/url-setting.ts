import { SettingError } from '@holdfast/service-host';

export function urlSetting(name: string): URL | undefined {
  const value = process.env[name];
  if (!value) return undefined;
  const url = URL.parse(value);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new SettingError(`${name} must be an http or https URL, without a user or password`);
  return url;
}

import { SERVICES, type ServiceName } from '@holdfast/contracts';
import type { Service } from '@holdfast/service-host';
import { createRequire } from 'node:module';

export const APPS = [...SERVICES, 'edge', 'demo'] as const;
export type AppName = (typeof APPS)[number];

/** Each app is a bundle of its own beside this one, so a process loads only the app that it runs. */
export function loadApp(name: AppName): Pick<Service, 'start'> {
  return (createRequire(__filename)(`../${name}/main.js`) as { default: Service }).default;
}

export function loadService(name: ServiceName): Service {
  return loadApp(name) as Service;
}

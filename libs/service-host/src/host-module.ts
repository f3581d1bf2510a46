import { Runner } from '@holdfast/event-store';
import { Authenticator } from '@holdfast/http-api';
import { Bus, CallClient, Queries } from '@holdfast/messaging';
import { CrashPoints } from '@holdfast/sandbox';
import { Keyring } from '@holdfast/secrets';
import type { DynamicModule } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { ServiceDefinition } from './define-service';
import { holdingsOf } from './feature';
import { operationsController } from './operations.controller';
import { Settings } from './settings';

const MACHINERY = [Authenticator, Bus, CallClient, CrashPoints, DataSource, Keyring, Queries, Runner, Settings];

class HostModule {}

/** A service's module, with the machinery on offer to it. Describing its routes needs no instances. */
export function hostModule({ name, module }: ServiceDefinition, instances: readonly object[]): DynamicModule {
  return {
    module: HostModule,
    global: true,
    imports: [module],
    controllers: [operationsController(name, holdingsOf(module).aggregates)],
    providers: MACHINERY.map((provide) => ({
      provide,
      useValue: instances.find((instance) => instance.constructor === provide) ?? null,
    })),
    exports: MACHINERY,
  };
}

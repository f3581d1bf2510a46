import type { AnyAggregate } from '@holdfast/rules';
import { Module, type ModuleMetadata, type Type } from '@nestjs/common';
import type { MigrationInterface } from 'typeorm';

export interface FeatureSpec extends ModuleMetadata {
  readonly imports?: Type[];
  readonly entities?: readonly Type[];
  readonly migrations?: readonly Type<MigrationInterface>[];
  /** Every aggregate that it appends to, for replay. */
  readonly aggregates?: readonly AnyAggregate[];
  /** Beside those of the write path: each name, with the window that it stands for. */
  readonly crashPoints?: Readonly<Record<string, string>>;
}

export type Holdings = Required<Omit<FeatureSpec, keyof ModuleMetadata>>;

const specs = new Map<object, FeatureSpec>();

/**
 * A Nest module that also says what it stores. Its controllers and providers may ask for Runner, DataSource, Keyring,
 * Bus, Queries, CallClient, Authenticator, CrashPoints and Settings.
 */
export function Feature(spec: FeatureSpec): ClassDecorator {
  const { imports, controllers, providers, exports } = spec;
  return (target) => {
    specs.set(target, spec);
    Module({ imports, controllers, providers, exports })(target);
  };
}

/** What a module and all that it imports have declared. */
export function holdingsOf(root: Type): Holdings {
  const modules = new Set([root]);
  for (const module of modules) specs.get(module)?.imports?.forEach((imported) => modules.add(imported));
  const all = [...modules].map((module) => specs.get(module) ?? {});
  return {
    entities: all.flatMap(({ entities = [] }) => entities),
    migrations: all.flatMap(({ migrations = [] }) => migrations),
    aggregates: all.flatMap(({ aggregates = [] }) => aggregates),
    crashPoints: Object.fromEntries(all.flatMap(({ crashPoints = {} }) => Object.entries(crashPoints))),
  };
}

import type { ServiceName } from '@holdfast/contracts';
import { findDrift, replay, type Drift } from '@holdfast/event-store';
import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import type { DataSource } from 'typeorm';
import { migrate, openDatabase } from './database';
import { holdingsOf } from './feature';
import { hostModule } from './host-module';
import { requiredSetting } from './settings';
import { startService } from './start-service';

export interface ServiceDefinition {
  readonly name: ServiceName;
  /** Marked with Feature. */
  readonly module: Type;
  /** See RunnerOptions. */
  readonly messagePaceMs?: number;
}

/** What a service's main.ts exports, and the `holdfast` command calls. */
export interface Service {
  start(): Promise<void>;
  migrate(databaseUrl?: string): Promise<string[]>;
  /** Gives the number of events. */
  replay(databaseUrl?: string): Promise<number>;
  /** What a replay would change. */
  findDrift(databaseUrl?: string): Promise<Drift[]>;
  describe(): Promise<OpenAPIObject>;
}

export function defineService(definition: ServiceDefinition): Service {
  async function withDatabase<Result>(
    url: string | undefined,
    use: (database: DataSource) => Promise<Result>,
  ): Promise<Result> {
    const database = await openDatabase(url ?? requiredSetting('DATABASE_URL'), definition);
    try {
      return await use(database);
    } finally {
      await database.destroy();
    }
  }

  return {
    start: () => startService(definition),
    migrate: (url) => withDatabase(url, migrate),
    replay: (url) => withDatabase(url, (database) => replay(database, holdingsOf(definition.module).aggregates)),
    findDrift: (url) => withDatabase(url, (database) => findDrift(database, holdingsOf(definition.module).aggregates)),
    async describe() {
      const app = await NestFactory.create(hostModule(definition, []), new FastifyAdapter(), {
        preview: true,
        logger: ['error'],
      });
      return SwaggerModule.createDocument(app, new DocumentBuilder().build(), { autoTagControllers: false });
    },
  };
}

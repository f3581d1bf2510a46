import {
  operationsOf,
  type Backlog,
  type CrashPoint,
  type DeadLetter,
  type RecordedEvent,
  type ServiceName,
} from '@holdfast/contracts';
import { listDeadLetters, readBacklog, readTimeline, retryDeadLetter } from '@holdfast/event-store';
import { OnQuery } from '@holdfast/messaging';
import type { AnyAggregate } from '@holdfast/rules';
import { CrashPoints } from '@holdfast/sandbox';
import { Controller, type Type } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Settings } from './settings';

/** Answers the questions that every service is asked. */
export function operationsController(service: ServiceName, aggregates: readonly AnyAggregate[]): Type {
  const operations = operationsOf(service);

  @Controller()
  class OperationsController {
    constructor(
      private readonly database: DataSource,
      private readonly crashPoints: CrashPoints,
      private readonly settings: Settings,
    ) {}

    @OnQuery(operations.timeline)
    timeline({ correlationId, storeId }: { correlationId: string; storeId: string }): Promise<RecordedEvent[]> {
      return readTimeline(this.database, service, correlationId, storeId);
    }

    @OnQuery(operations.backlog)
    backlog(): Promise<Backlog> {
      return readBacklog(this.database, aggregates);
    }

    @OnQuery(operations.deadLetters)
    async deadLetters({ limit, before }: { before?: string; limit: number }): Promise<DeadLetter[]> {
      return (await listDeadLetters(this.database, limit, before)).map((letter) => ({ ...letter, service }));
    }

    @OnQuery(operations.retryDeadLetter)
    retryDeadLetter({ id }: { id: string }): Promise<boolean> {
      return retryDeadLetter(this.database, service, id);
    }

    @OnQuery(operations.crashPoints)
    listCrashPoints(): CrashPoint[] {
      return this.crashPoints.list();
    }

    @OnQuery(operations.armCrash)
    armCrash({ point }: { point: string }): boolean {
      return this.settings.isSandboxOn && this.crashPoints.arm(point);
    }
  }
  return OperationsController;
}

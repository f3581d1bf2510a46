import {
  auditOf,
  AuditProgress,
  type Fact,
  type Finding,
  type ServiceName,
  type VersionedFact,
} from '@holdfast/contracts';
import { Bus, OnQuery } from '@holdfast/messaging';
import { Controller, type Type } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { AuditReader, type ServiceAudit } from './service-audit';

const PROGRESS_MS = 1000;

/** Answers the auditor's questions for one service. */
export function auditController(service: ServiceName, audit: ServiceAudit): Type {
  const queries = auditOf(service);

  @Controller()
  class AuditAnswers {
    private readonly reader: AuditReader;

    constructor(
      database: DataSource,
      private readonly bus: Bus,
    ) {
      this.reader = new AuditReader(database, audit);
    }

    @OnQuery(queries.selfCheck)
    selfCheck({ ticket }: { ticket: string }): Promise<Finding[]> {
      const timer = setInterval(() => this.bus.broadcast(AuditProgress, { ticket }), PROGRESS_MS);
      return this.reader.selfCheck().finally(() => clearInterval(timer));
    }

    @OnQuery(queries.facts)
    facts({ set, first, last, limit }: { set: string; first: string; last: string; limit: number }): Promise<Fact[]> {
      return this.reader.facts(set, first, last, limit);
    }

    @OnQuery(queries.versionedFacts)
    versionedFacts(asked: { set: string; keys: readonly string[]; peer: ServiceName }): Promise<VersionedFact[]> {
      return this.reader.versionedFacts(asked.set, asked.keys, asked.peer);
    }
  }
  return AuditAnswers;
}

import { AUDIT_CHECKS } from '@holdfast/contracts';
import { Choice, Flag, Integer, List, Text, Texts, Time } from '@holdfast/http-api';

export class AuditQuery {
  @Integer({
    max: 86_400,
    optional: true,
    description: 'For polling: accept a report that ended at most this long ago, or the one being made.',
  })
  maxAgeSeconds?: number;
}

class AuditCheck {
  @Choice(Object.keys(AUDIT_CHECKS)) name!: string;
  @Flag() ok!: boolean;
  @Text({ max: 10_000, description: 'What holds, or what is wrong, with examples.' }) detail!: string;
}

export class AuditReport {
  @Flag({ description: 'Every check passed. Work in flight never makes this false.' }) ok!: boolean;
  @Flag({ description: 'No work was in flight.' }) settled!: boolean;
  @Texts({ description: 'What was in flight when the audit ended.' }) inFlight!: string[];
  @List(() => AuditCheck) checks!: AuditCheck[];
  @Time() startedAt!: string;
  @Time() finishedAt!: string;
}

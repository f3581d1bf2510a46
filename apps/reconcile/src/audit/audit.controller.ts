import { Route, type Call } from '@holdfast/http-api';
import { integerSetting } from '@holdfast/service-host';
import { log, metrics } from '@holdfast/telemetry';
import { Controller, type OnApplicationBootstrap } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { AuditQuery, AuditReport } from './audit.dto';
import { Auditor } from './auditor';
import { SharedRuns } from './shared-runs';

const TIMER_MS = 60_000;

const checkOk = new Gauge({
  name: 'holdfast_audit_check_ok',
  help: '1 if the check passed in the last audit that this process ran.',
  labelNames: ['check'],
  registers: [metrics],
});
const finishedAt = new Gauge({
  name: 'holdfast_audit_finished_timestamp_seconds',
  help: 'When this process last finished an audit; 0 until it has.',
  registers: [metrics],
});

@Controller()
export class AuditController implements OnApplicationBootstrap {
  private readonly runs = new SharedRuns(() => this.runAndRecord());

  constructor(private readonly auditor: Auditor) {}

  /** Audits unasked as well, so that the alerts have something to go by. */
  onApplicationBootstrap(): void {
    const intervalMs = integerSetting('HOLDFAST_AUDIT_INTERVAL_MINUTES', 360) * 60_000;
    if (intervalMs === 0) return;
    const audit = () => {
      if (process.uptime() * 1000 < intervalMs) return;
      this.runs.recent(intervalMs).catch((err: unknown) => log.warn({ err }, 'the audit could not run'));
    };
    setInterval(audit, TIMER_MS).unref();
  }

  @Route('GET', '/v1/audit', {
    summary: 'Check that the services, the ledgers and the bank agree',
    description: 'It reads every record while payments go on. If a service is away, the answer is 503.',
    access: 'admin',
    query: AuditQuery,
    returns: AuditReport,
  })
  audit({ query: { maxAgeSeconds } }: Call<undefined, AuditQuery>): Promise<AuditReport> {
    return maxAgeSeconds ? this.runs.recent(maxAgeSeconds * 1000) : this.runs.fresh();
  }

  private async runAndRecord(): Promise<AuditReport> {
    const report = await this.auditor.run();
    for (const { name, ok, detail } of report.checks) {
      checkOk.set({ check: name }, Number(ok));
      if (!ok) log.error({ check: name, detail }, 'a check of the audit failed');
    }
    finishedAt.setToCurrentTime();
    return report;
  }
}

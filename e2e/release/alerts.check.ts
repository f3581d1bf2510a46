import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const RULES = resolve('deploy/alerts.yml');
const REQUESTS = 'holdfast_http_request_duration_seconds';
const checkouts = (le: string) => `${REQUESTS}_bucket{method="POST", route="/v1/checkouts", le="${le}"}`;
const steady = (value: number) => `${value}+0x200`;
const rising = (step: number) => `0+${step}x200`;

/** Each series with its values when all is well, and when the alert must fire. */
const CASES: Record<string, [series: string, healthy: string, troubled: string][]> = {
  ServiceDown: [['up{job="holdfast"}', steady(1), steady(0)]],
  DatabaseAway: [['holdfast_database_up', steady(1), steady(0)]],
  BusAway: [['holdfast_bus_up', steady(1), steady(0)]],
  ErrorRate: [
    [`${REQUESTS}_count{status="201"}`, rising(100), rising(100)],
    [`${REQUESTS}_count{status="503"}`, rising(1), rising(5)],
  ],
  SlowCheckouts: [
    [checkouts('2.5'), rising(99), rising(80)],
    [checkouts('10'), rising(100), rising(100)],
    [checkouts('+Inf'), rising(100), rising(100)],
  ],
  OutboxLag: [['holdfast_outbox_oldest_age_seconds', steady(1), steady(90)]],
  ConsumerLag: [['holdfast_consumer_lag_messages', steady(20), steady(900)]],
  JobsLate: [['holdfast_jobs_oldest_due_age_seconds', steady(1), steady(300)]],
  WorkStuck: [['holdfast_in_flight_oldest_age_seconds', steady(5), steady(900)]],
  DeadLetters: [['holdfast_dead_letters', steady(0), steady(1)]],
  UnknownPayment: [['holdfast_unknown_payments_oldest_age_seconds', steady(10), steady(300)]],
  BreakerOpen: [['holdfast_breaker_open{bank="b"}', steady(0), steady(1)]],
  OfflineExposure: [['holdfast_offline_exposure_minor_units{store="s"}', steady(0), steady(907)]],
  // A store's first loss may be the first sample of its series.
  OfflineLoss: [['holdfast_offline_losses{store="s"}', steady(3), '_x115 1+0x50']],
  OpenBreaks: [['holdfast_open_breaks', steady(0), steady(2)]],
  // Only the replica that audited last counts.
  AuditFailed: [
    ['holdfast_audit_check_ok{instance="a", check="c"}', steady(0), steady(0)],
    ['holdfast_audit_check_ok{instance="b", check="c"}', steady(1), steady(1)],
    ['holdfast_audit_finished_timestamp_seconds{instance="a"}', steady(1), steady(3)],
    ['holdfast_audit_finished_timestamp_seconds{instance="b"}', steady(2), steady(2)],
  ],
  AuditNotRun: [['holdfast_audit_finished_timestamp_seconds', rising(60), steady(0)]],
};
/** These wait for a day, so they need more samples. */
const SLOW = ['OpenBreaks', 'AuditNotRun'];

function testOf(alert: string, isTroubled: boolean) {
  const isSlow = SLOW.includes(alert);
  const stretched = (values: string) => (isSlow ? values.replace('x200', 'x3000') : values);
  return {
    name: `${alert}, ${isTroubled ? 'troubled' : 'healthy'}`,
    interval: '1m',
    input_series: CASES[alert]!.map(([series, ...values]) => ({ series, values: stretched(values[+isTroubled]!) })),
    promql_expr_test: [
      {
        expr: `count(ALERTS{alertname="Holdfast${alert}", alertstate="firing"})`,
        eval_time: isSlow ? '40h' : '2h',
        exp_samples: isTroubled ? [{ labels: '{}', value: 1 }] : [],
      },
    ],
  };
}

describe('the alert rules', () => {
  it('each have a case here', () => {
    const alerts = [...readFileSync(RULES, 'utf8').matchAll(/alert: Holdfast(\w+)/g)].map(([, name]) => name);
    expect(Object.keys(CASES)).toEqual(alerts);
  });

  it('fire in trouble and stay quiet otherwise, as promtool evaluates them', () => {
    const folder = mkdtempSync(join(tmpdir(), 'holdfast-alerts-'));
    const tests = Object.keys(CASES).flatMap((alert) => [testOf(alert, false), testOf(alert, true)]);
    writeFileSync(
      join(folder, 'tests.yml'),
      JSON.stringify({ rule_files: [RULES], evaluation_interval: '30m', tests }),
    );
    const run = spawnSync('promtool', ['test', 'rules', 'tests.yml'], { cwd: folder, encoding: 'utf8' });
    rmSync(folder, { recursive: true });
    expect(run.error?.message ?? run.stdout + run.stderr).toContain('SUCCESS');
  });
});

import type { RiskLimits } from '@holdfast/contracts';
import { log } from '@holdfast/telemetry';
import {
  builtInScore,
  checkScore,
  checkTicket,
  checkVelocity,
  RISK_CHECKS,
  riskDeclined,
  type RiskCheck,
  type RiskSubject,
  type RiskVerdict,
} from './risk.rules';

/** Runs a store's checks at once, under one deadline. A check that fails or misses it declines. */
export class RiskChecks {
  constructor(
    private readonly deadlineMs: number,
    private readonly scorerUrl?: URL,
  ) {}

  async run(subject: RiskSubject, { ticketLimit, velocityLimit, maxFraudScore }: RiskLimits): Promise<RiskVerdict> {
    const deadline = AbortSignal.timeout(this.deadlineMs);
    const checks: Record<RiskCheck, () => RiskVerdict | Promise<RiskVerdict>> = {
      ticket_limit: () => checkTicket(subject, ticketLimit),
      velocity: () => checkVelocity(subject, velocityLimit),
      fraud_score: async () =>
        maxFraudScore === undefined ? {} : checkScore(await this.score(subject, deadline), maxFraudScore),
    };
    const running = RISK_CHECKS.map(async (name) => {
      try {
        return await checks[name]();
      } catch (err) {
        log.warn({ err, check: name }, 'a risk check gave no result');
        return riskDeclined(name, deadline.aborted ? `it gave no result within ${this.deadlineMs} ms` : 'it failed');
      }
    });
    let verdict: RiskVerdict = {};
    for (const check of running) if ((verdict = { ...verdict, ...(await check) }).failure) break;
    return verdict;
  }

  private async score(subject: RiskSubject, signal: AbortSignal): Promise<number> {
    if (!this.scorerUrl) return builtInScore(subject);
    const response = await fetch(this.scorerUrl, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(subject),
      redirect: 'error',
      signal,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`the fraud scorer answered ${response.status}`);
    const { score } = JSON.parse(text) as { score?: unknown };
    if (typeof score !== 'number' || score < 0 || score > 100)
      throw new Error('the fraud scorer must answer with a score from 0 to 100');
    return score;
  }
}

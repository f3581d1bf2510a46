/** Heartbeats come each second, so this is two missed. */
const SILENCE_MS = 1900;
/** A restart can be over before its silence is noticed. */
const RESTART_SHOWN_MS = 1500;

/** Tells from heartbeats which services are down. Time passes only with a heartbeat, so a stalled page accuses nobody. */
export class Health<Service extends string> {
  private readonly heardAtMs = new Map<Service, number>();
  private readonly restartedAtMs = new Map<Service, number>();
  private readonly instances = new Set<string>();
  private listeningSinceMs = 0;
  private nowMs = -Infinity;

  constructor(private readonly services: readonly Service[]) {}

  hear(service: Service, instance: string, nowMs: number): void {
    if (nowMs - this.nowMs > SILENCE_MS) this.listeningSinceMs = nowMs;
    const isRestart = !this.instances.has(instance) && nowMs - this.listeningSinceMs > SILENCE_MS;
    if (isRestart && !this.isDown(service)) this.restartedAtMs.set(service, nowMs);
    this.instances.add(instance);
    this.heardAtMs.set(service, nowMs);
    this.nowMs = nowMs;
  }

  down(): Service[] {
    return this.services.filter((service) => this.isDown(service));
  }

  private isDown(service: Service): boolean {
    const silentMs = this.nowMs - Math.max(this.heardAtMs.get(service) ?? 0, this.listeningSinceMs);
    return silentMs > SILENCE_MS || this.nowMs - (this.restartedAtMs.get(service) ?? -Infinity) < RESTART_SHOWN_MS;
  }
}

/** Windows that the write path has in every service. */
const WRITE_PATH_POINTS = {
  'before-commit': 'The rules have decided, and nothing is written yet.',
  'after-commit': 'The commit is durable, and its messages are not published yet.',
  'after-publish': 'The messages are published, and what caused them is not acknowledged or answered yet.',
};

/** Named places at which the sandbox can make this process kill itself. */
export class CrashPoints {
  private readonly descriptions: Readonly<Record<string, string>>;
  private readonly armed = new Set<string>();

  constructor(
    private readonly service: string,
    ownPoints: Readonly<Record<string, string>>,
  ) {
    this.descriptions = { ...WRITE_PATH_POINTS, ...ownPoints };
  }

  list(): { name: string; service: string; description: string }[] {
    const { service } = this;
    return Object.entries(this.descriptions).map(([point, description]) => ({
      name: `${service}.${point}`,
      service,
      description,
    }));
  }

  /** Takes a name from `list`, and says whether this service has it. */
  arm(name: string): boolean {
    const point = Object.keys(this.descriptions).find((known) => `${this.service}.${known}` === name);
    if (point !== undefined) this.armed.add(point);
    return point !== undefined;
  }

  isArmed(point: string): boolean {
    return this.armed.has(point);
  }

  pass(point: string): void {
    if (this.armed.has(point)) process.kill(process.pid, 'SIGKILL');
  }
}

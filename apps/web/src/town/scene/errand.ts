import type { RecordedEvent } from '@holdfast/contracts';
import { paintShopper } from '../art/figures';
import { cuesOf, type Cue } from '../cues';
import { HIGH_STREET, SITES, type Place, type Point, type Shop } from '../map';
import { Envelope, Walker } from './actors';
import type { Stage } from './stage';

const LOOKS = 21;
const APPROACH_PIXELS = 64;
/** A payment that stays silent for longer leaves the picture. It comes back with its next event. */
const PATIENCE_MS = 60_000;
/** Services publish apart, so an event can overtake the one that caused it. */
const GATHER_MS = 150;

/** One payment's shopper and envelope. It acts out the payment's events in their order, slowly enough to follow. */
export class Errand {
  private readonly seen = new Set<string>();
  private readonly waiting: RecordedEvent[] = [];
  private shopper: Walker | undefined;
  private envelope: Envelope | undefined;
  private wake: (() => void) | undefined;

  /** `number` picks the shopper's looks, and a spot apart from the other errands. */
  constructor(
    private readonly stage: Stage,
    readonly storeId: string,
    private readonly shop: Shop,
    private readonly number: number,
    private readonly beganAt: string,
  ) {}

  add(event: RecordedEvent): void {
    const name = `${event.service} ${event.streamId} ${event.version}`;
    if (this.seen.has(name)) return;
    this.seen.add(name);
    this.waiting.push(event);
    this.waiting.sort((a, b) => a.time.localeCompare(b.time));
    this.wake?.();
  }

  /** Takes the payment's whole timeline, and adds what was missed since the errand began. */
  fillIn(timeline: readonly RecordedEvent[]): void {
    for (const event of timeline) if (event.time >= this.beganAt) this.add(event);
  }

  /** Ends when the payment has, or has gone silent. */
  async play(): Promise<void> {
    do {
      await this.stage.pause(GATHER_MS);
      for (let event; (event = this.waiting.shift());) for (const cue of cuesOf(event)) await this.act(cue);
      if (this.envelope)
        await Promise.race([new Promise<void>((wake) => (this.wake = wake)), this.stage.pause(PATIENCE_MS)]);
    } while (this.waiting.length > 0);
    this.disperse();
  }

  private async act({ to, from, say, tone, order, isLost, isLast }: Cue): Promise<void> {
    if (order) await this.enterShop(order);
    if (isLost) this.dropEnvelope();
    const spot = this.spotAt(to === 'shop' ? this.shop : to);
    const start = order ? this.spotAt(this.shop) : from ? this.spotAt(from) : spot;
    const envelope = (this.envelope ??= new Envelope(this.stage, start));
    await envelope.flyTo(spot);
    if (tone) envelope.stamp(tone);
    if (to === 'shop' && this.shopper) this.dropEnvelope();
    if (say) await (this.envelope ?? this.shopper)?.say(say, tone ?? 'plain', to === 'shop' ? 1600 : 650);
    if (to === 'shop' || isLast) this.disperse();
  }

  private async enterShop(order: string): Promise<void> {
    if (this.shopper) return;
    const look = this.number % LOOKS;
    this.shopper = new Walker(this.stage, `shopper ${look}`, paintShopper(look), this.kerb(1));
    const { x } = this.spotAt(this.shop);
    void this.shopper.appear();
    await this.shopper.walk([
      { x, y: this.kerb(1).y },
      { x, y: SITES[this.shop].y + 8 },
    ]);
    await this.shopper.say(order, 'plain', 700);
  }

  private dropEnvelope(): void {
    void this.envelope?.vanish();
    this.envelope = undefined;
  }

  private disperse(): void {
    const { shopper } = this;
    this.shopper = undefined;
    this.dropEnvelope();
    const away = this.kerb(-1);
    void shopper?.walk([{ x: this.spotAt(this.shop).x, y: away.y }, away]).then(() => shopper.vanish());
  }

  /** Where the shopper comes from (1) or goes to (-1). */
  private kerb(side: 1 | -1): Point {
    const direction = this.number % 2 ? side : -side;
    return { x: SITES[this.shop].x + direction * APPROACH_PIXELS, y: HIGH_STREET + 4 + (this.number % 3) * 2 };
  }

  private spotAt(place: Place): Point {
    const { x, y } = SITES[place];
    const offset = [0, 9, -9, 18, -18, 4, -13][this.number % 7]!;
    if (place === 'mailbag') return { x, y: y - 20 };
    return place === this.shop ? { x: x + offset, y: y - 4 } : { x: x + offset, y: y + 9 + (this.number % 3) * 3 };
  }
}

import { Texture, type Sprite } from 'pixi.js';
import { paintBubble, paintEnvelope, type Poses, type Tone } from '../art/figures';
import { BRIDGE, POST_ROAD, WIDTH, type Point } from '../map';
import { textureOf, type Stage } from './stage';

const WALK_PIXELS_PER_MS = 0.055;
const FLY_PIXELS_PER_MS = 0.22;
const STRIDE_PIXELS = 5;

const distance = (from: Point, to: Point) => Math.hypot(to.x - from.x, to.y - from.y);

/** Something that moves, and can speak. */
abstract class Actor {
  private bubble: Sprite | undefined;

  constructor(
    protected readonly stage: Stage,
    protected readonly sprite: Sprite,
  ) {}

  async say(text: string, tone: Tone, ms: number): Promise<void> {
    const { stage } = this;
    if (this.bubble) this.bubble.visible = false;
    const bubble = (this.bubble = stage.put(stage.speech, textureOf(paintBubble(text, tone)), this.sprite));
    this.carryBubble();
    // In a crowd, only the last to speak can be read.
    for (const other of stage.speech.children)
      if (other !== bubble && other.getBounds().rectangle.intersects(bubble.getBounds().rectangle))
        other.visible = false;
    await stage.pause(ms);
    if (this.bubble === bubble) this.bubble = undefined;
    stage.remove(bubble, { texture: true, textureSource: true });
  }

  appear(): Promise<void> {
    this.sprite.alpha = 0;
    return this.stage.move(250, (share) => (this.sprite.alpha = share));
  }

  async vanish(): Promise<void> {
    await this.stage.move(250, (share) => (this.sprite.alpha = 1 - share));
    this.stage.remove(this.sprite);
  }

  protected slide(from: Point, to: Point, share: number, lift = 0): void {
    const y = from.y + (to.y - from.y) * share - lift * Math.sin(share * Math.PI);
    this.sprite.position.set(Math.round(from.x + (to.x - from.x) * share), Math.round(y));
    this.carryBubble();
  }

  private carryBubble(): void {
    const { bubble, sprite } = this;
    if (!bubble) return;
    const half = bubble.width / 2;
    bubble.position.set(Math.max(half, Math.min(WIDTH - half, sprite.x + (half % 1))), sprite.y - sprite.height);
  }
}

export class Walker extends Actor {
  constructor(
    stage: Stage,
    private readonly name: string,
    private readonly poses: Poses,
    start: Point,
  ) {
    super(stage, stage.put(stage.ground, Texture.EMPTY, start));
    this.pose();
  }

  async walk(route: readonly Point[]): Promise<void> {
    const { sprite, stage } = this;
    for (const to of route) {
      const from = { x: sprite.x, y: sprite.y };
      const pixels = distance(from, to);
      if (to.x !== from.x) sprite.scale.x = Math.sign(to.x - from.x);
      await stage.move(1 + pixels / WALK_PIXELS_PER_MS, (share) => {
        this.slide(from, to, share);
        this.pose(share < 1 ? Math.floor((pixels * share) / STRIDE_PIXELS) % 2 : undefined);
        sprite.zIndex = sprite.y;
      });
    }
  }

  private pose(stride?: number): void {
    const picture = stride === undefined ? this.poses.standing : this.poses.walking[stride]!;
    this.sprite.texture = this.stage.texture(`${this.name} ${stride}`, () => picture);
  }
}

export class Envelope extends Actor {
  constructor(stage: Stage, start: Point) {
    super(stage, stage.put(stage.air, Texture.EMPTY, start));
    this.stamp('plain');
  }

  /** The river is crossed only by the bridge. */
  async flyTo(to: Point): Promise<void> {
    const { sprite } = this;
    const [west, east] = [Math.min(to.x, sprite.x), Math.max(to.x, sprite.x)];
    const crossing = [BRIDGE.from, BRIDGE.to].filter((x) => west < x && x < east);
    if (to.x === west) crossing.reverse();
    for (const stop of [...crossing.map((x) => ({ x, y: POST_ROAD + 1 })), to]) {
      const from = { x: sprite.x, y: sprite.y };
      const pixels = distance(from, stop);
      if (pixels < 1) continue;
      const lift = crossing.length > 0 ? 2 : pixels / 12;
      await this.stage.move(80 + pixels / FLY_PIXELS_PER_MS, (share) => this.slide(from, stop, share, lift));
    }
  }

  stamp(tone: Tone): void {
    this.sprite.texture = this.stage.texture(`envelope ${tone}`, () => paintEnvelope(tone));
    this.stage.redraw();
  }
}

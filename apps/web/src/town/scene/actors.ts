import type { Sprite } from 'pixi.js';
import { paintBubble, paintEnvelope, type Poses, type Tone } from '../art/figures';
import { BRIDGE, POST_ROAD, WIDTH, type Point } from '../map';
import { textureOf, type Stage } from './stage';

const WALK_PIXELS_PER_MS = 0.045;
const FLY_PIXELS_PER_MS = 0.22;
const STRIDE_PIXELS = 5;

const distance = (from: Point, to: Point) => Math.hypot(to.x - from.x, to.y - from.y);

function slide(sprite: Sprite, from: Point, to: Point, share: number, lift = 0): void {
  const y = from.y + (to.y - from.y) * share - lift * Math.sin(share * Math.PI);
  sprite.position.set(Math.round(from.x + (to.x - from.x) * share), Math.round(y));
}

async function fadeAway(stage: Stage, sprite: Sprite): Promise<void> {
  await stage.move(250, (share) => (sprite.alpha = 1 - share));
  stage.remove(sprite);
}

export async function say(stage: Stage, { x, y }: Point, text: string, tone: Tone, ms: number): Promise<void> {
  const texture = textureOf(paintBubble(text, tone));
  const half = texture.width / 2;
  const bubble = stage.put(stage.air, texture, { x: Math.max(half, Math.min(WIDTH - half, x + (half % 1))), y });
  await stage.pause(ms);
  stage.remove(bubble, { texture: true, textureSource: true });
}

export class Walker {
  private readonly sprite: Sprite;

  constructor(
    private readonly stage: Stage,
    private readonly name: string,
    private readonly poses: Poses,
    start: Point,
  ) {
    this.sprite = stage.put(stage.ground, this.pose(), start);
  }

  async walk(route: readonly Point[]): Promise<void> {
    const { sprite, stage } = this;
    for (const to of route) {
      const from = { x: sprite.x, y: sprite.y };
      const pixels = distance(from, to);
      if (to.x !== from.x) sprite.scale.x = Math.sign(to.x - from.x);
      await stage.move(1 + pixels / WALK_PIXELS_PER_MS, (share) => {
        slide(sprite, from, to, share);
        sprite.zIndex = sprite.y;
        sprite.texture = this.pose(share < 1 ? Math.floor((pixels * share) / STRIDE_PIXELS) % 2 : undefined);
      });
    }
  }

  say(text: string, tone: Tone, ms: number): Promise<void> {
    return say(this.stage, { x: this.sprite.x, y: this.sprite.y - this.sprite.height }, text, tone, ms);
  }

  appear(): Promise<void> {
    return this.stage.move(250, (share) => (this.sprite.alpha = share));
  }

  vanish(): Promise<void> {
    return fadeAway(this.stage, this.sprite);
  }

  private pose(stride?: number) {
    const { standing, walking } = this.poses;
    return this.stage.texture(`${this.name} ${stride}`, () => (stride === undefined ? standing : walking[stride]!));
  }
}

export class Envelope {
  private readonly sprite: Sprite;

  constructor(
    private readonly stage: Stage,
    start: Point,
    tone: Tone = 'plain',
  ) {
    this.sprite = stage.put(stage.air, this.paper(tone), start);
  }

  /** The river is crossed only by the bridge. */
  async flyTo(to: Point): Promise<void> {
    const isOverRiver = ({ x }: Point) => x > BRIDGE.to;
    const crossing = isOverRiver(to) === isOverRiver(this.sprite) ? [] : [BRIDGE.from, BRIDGE.to];
    if (!isOverRiver(to)) crossing.reverse();
    for (const stop of [...crossing.map((x) => ({ x, y: POST_ROAD + 1 })), to]) {
      const from = { x: this.sprite.x, y: this.sprite.y };
      const pixels = distance(from, stop);
      if (pixels < 1) continue;
      const lift = crossing.length > 0 ? 2 : pixels / 12;
      await this.stage.move(80 + pixels / FLY_PIXELS_PER_MS, (share) => slide(this.sprite, from, stop, share, lift));
    }
  }

  stamp(tone: Tone): void {
    this.sprite.texture = this.paper(tone);
    this.stage.redraw();
  }

  say(text: string, tone: Tone, ms: number): Promise<void> {
    return say(this.stage, { x: this.sprite.x, y: this.sprite.y - this.sprite.height }, text, tone, ms);
  }

  vanish(): Promise<void> {
    return fadeAway(this.stage, this.sprite);
  }

  private paper(tone: Tone) {
    return this.stage.texture(`envelope ${tone}`, () => paintEnvelope(tone));
  }
}

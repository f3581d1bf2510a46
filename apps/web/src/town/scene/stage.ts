import 'pixi.js/unsafe-eval';
import { autoDetectRenderer, Container, Sprite, Texture, type Renderer } from 'pixi.js';
import type { Picture } from '../art/picture';
import { HEIGHT, WIDTH, type Point } from '../map';

const FRAME_MS = 1000 / 30;
const MAX_RESOLUTION = 5;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

interface Motion {
  readonly startMs: number;
  readonly ms: number;
  readonly step: (share: number) => void;
  readonly done: () => void;
}

export function textureOf({ canvas }: Picture): Texture {
  return Texture.from({ resource: canvas, scaleMode: 'nearest' }, true);
}

/** The canvas and its clock. It draws only when something has changed. */
export class Stage {
  private readonly root = new Container();
  /** Sorted, so that what is nearer covers what is farther. */
  readonly ground = this.root.addChild(new Container({ sortableChildren: true }));
  readonly sky = this.root.addChild(new Container());
  readonly air = this.root.addChild(new Container());
  readonly speech = this.root.addChild(new Container());
  private readonly textures = new Map<string, Texture>();
  private readonly motions = new Set<Motion>();
  private readonly sizes: ResizeObserver;
  private frame: number | undefined;
  private isClosed = false;

  private constructor(
    private readonly renderer: Renderer,
    host: HTMLElement,
  ) {
    host.append(renderer.canvas);
    // Whole screen pixels for each pixel of art keep them all the same size.
    this.sizes = new ResizeObserver(() => {
      const resolution = Math.ceil((host.clientWidth * devicePixelRatio) / WIDTH - 0.25);
      renderer.resize(WIDTH, HEIGHT, Math.max(1, Math.min(MAX_RESOLUTION, resolution)));
      this.redraw();
    });
    this.sizes.observe(host);
  }

  static async open(host: HTMLElement): Promise<Stage> {
    const renderer = await autoDetectRenderer({
      width: WIDTH,
      height: HEIGHT,
      roundPixels: true,
      // Without a graphics card, the plain canvas costs far less than WebGL done in software.
      preference: ['webgl', 'canvas'],
      failIfMajorPerformanceCaveat: true,
      skipExtensionImports: true,
    });
    return new Stage(renderer, host);
  }

  /** The viewer has asked for reduced motion. */
  get isCalm(): boolean {
    return calm.matches;
  }

  /** Painted once for each name. */
  texture(name: string, paint: () => Picture): Texture {
    if (!this.textures.has(name)) this.textures.set(name, textureOf(paint()));
    return this.textures.get(name)!;
  }

  /** A sprite that stands on the point. */
  put(layer: Container, texture: Texture, { x, y }: Point): Sprite {
    this.redraw();
    return layer.addChild(new Sprite({ texture, x, y, anchor: { x: 0.5, y: 1 }, zIndex: y }));
  }

  remove(sprite: Sprite, options?: { texture: true; textureSource: true }): void {
    sprite.destroy(options);
    this.redraw();
  }

  /** Never ends once the stage is closed, which stops whatever waits for it. */
  pause(ms: number): Promise<void> {
    return new Promise((done) => setTimeout(() => this.isClosed || done(), ms));
  }

  /** Calls `step` with shares from 0 to 1. With reduced motion it takes as long, but jumps to the end. */
  async move(ms: number, step: (share: number) => void): Promise<void> {
    this.redraw();
    if (!this.isCalm) return new Promise((done) => this.motions.add({ startMs: performance.now(), ms, step, done }));
    step(1);
    await this.pause(ms);
  }

  redraw(): void {
    if (!this.isClosed) this.frame ??= setTimeout(() => this.draw(), FRAME_MS);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.frame);
    this.sizes.disconnect();
    this.root.destroy({ children: true });
    this.textures.forEach((texture) => texture.destroy(true));
    this.renderer.destroy({ removeView: true });
  }

  private draw(): void {
    this.frame = undefined;
    for (const motion of this.motions) {
      const share = Math.min(1, (performance.now() - motion.startMs) / motion.ms);
      motion.step(share);
      if (share === 1 && this.motions.delete(motion)) motion.done();
    }
    this.renderer.render(this.root);
    if (this.motions.size > 0) this.redraw();
  }
}

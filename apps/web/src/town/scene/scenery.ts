import { Container, type Sprite } from 'pixi.js';
import { BUILDINGS, CHIMNEYS, paintBuilding } from '../art/buildings';
import { paintMailbag, paintSmoke } from '../art/figures';
import { paintLandscape } from '../art/landscape';
import { INK, Picture } from '../art/picture';
import { paintBarrier, paintBolt, paintCloud, paintRain, RAIN_FRAMES } from '../art/weather';
import { BRIDGE, HEIGHT, POST_ROAD, SITES, WIDTH, type Building, type Service } from '../map';
import type { Stage } from './stage';

const STORM_X = 408;

/** What stays in its place: the land, the buildings, the mailbag and the weather. */
export class Scenery {
  private readonly buildings = new Map<Building, Sprite>();
  private readonly mailbag: Sprite;
  private readonly barrier: Sprite;
  private readonly weather = new Container({ alpha: 0 });
  private readonly rain: Sprite;
  private isStormy = false;
  private isRaining = false;

  constructor(private readonly stage: Stage) {
    const { ground } = stage;
    const bottom = { x: WIDTH / 2, y: HEIGHT };
    stage.put(ground, stage.texture('land', paintLandscape), bottom).zIndex = 0;
    for (const building of BUILDINGS)
      this.buildings.set(building, stage.put(ground, this.facade(building, true), SITES[building]));
    this.mailbag = stage.put(ground, this.bag(0), SITES.mailbag);
    this.barrier = stage.put(ground, stage.texture('barrier', paintBarrier), { x: BRIDGE.from + 10, y: POST_ROAD + 5 });

    const night = stage.texture('gloom', () => new Picture(WIDTH, HEIGHT).box(0, 0, WIDTH, HEIGHT, INK));
    const weather = stage.sky.addChild(this.weather);
    stage.put(weather, night, bottom).alpha = 0.25;
    this.rain = stage.put(weather, this.rainfall(0), { x: STORM_X, y: 146 });
    stage.put(weather, stage.texture('bolt', paintBolt), { x: STORM_X - 30.5, y: 54 });
    stage.put(weather, stage.texture('cloud', paintCloud), { x: STORM_X, y: 44 });
    this.barrier.visible = false;
  }

  light(service: Service, isLit: boolean): void {
    this.buildings.get(service)!.texture = this.facade(service, isLit);
    this.stage.redraw();
  }

  /** One for each heartbeat. */
  async puff(service: Service): Promise<void> {
    const { stage } = this;
    if (stage.isCalm) return;
    const start = { x: SITES[service].x + CHIMNEYS[service].x, y: SITES[service].y + CHIMNEYS[service].y + 1 };
    const smoke = stage.put(stage.sky, stage.texture('smoke', paintSmoke), start);
    for (let step = 0; step < 8; step++) {
      smoke.position.set(start.x + Math.floor(step ** 2 / 8), start.y - step * 2);
      smoke.alpha = 0.9 - step / 10;
      stage.redraw();
      await stage.pause(250);
    }
    stage.remove(smoke);
  }

  fillMailbag(letters: number): void {
    this.mailbag.texture = this.bag(Math.min(letters, 100));
    this.stage.redraw();
  }

  showStorm(isStormy: boolean): void {
    if (isStormy === this.isStormy) return;
    this.isStormy = this.barrier.visible = isStormy;
    const { weather } = this;
    const from = weather.alpha;
    void this.stage.move(900, (share) => {
      if (this.isStormy === isStormy) weather.alpha = from + (Number(isStormy) - from) * share;
    });
    if (!this.isRaining) void this.keepRaining();
  }

  private async keepRaining(): Promise<void> {
    this.isRaining = true;
    for (let frame = 0; this.isStormy && !this.stage.isCalm; frame++) {
      this.rain.texture = this.rainfall(frame % RAIN_FRAMES);
      this.stage.redraw();
      await this.stage.pause(90);
    }
    this.isRaining = false;
  }

  private facade(building: Building, isLit: boolean) {
    return this.stage.texture(`${building} ${isLit}`, () => paintBuilding(building, isLit));
  }

  private bag(letters: number) {
    return this.stage.texture(`mailbag ${letters}`, () => paintMailbag(letters));
  }

  private rainfall(frame: number) {
    return this.stage.texture(`rain ${frame}`, () => paintRain(frame));
  }
}

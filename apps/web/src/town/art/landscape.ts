import { BRIDGE, HEIGHT, HIGH_STREET, HORIZON, LANE, POST_ROAD, SITES, WIDTH } from '../map';
import { CREAM, darker, GOLD, INK, lighter, Picture, scatter } from './picture';

const GRASS = '#86c262';
const WATER = '#55a9d6';
const STONE = '#cfc6bb';
const SHADOW = '#2b254026';

const LAMP = ['.kkk.', 'kyyyk', 'kywyk', '.kkk.', ...Array<string>(11).fill('..k..'), '.kkk.'];
const SHEEP = ['.wwwww...', 'wwwwwwwkk', 'wwwwwwwkk', 'swwwwws..', '.k...k...'];
const DUCK = ['....ww.', '....wko', 'w.www..', 'wwwww..', '.sss...'];
const BENCH = ['bbbbbbbbbbbb', 'd..........d', 'bbbbbbbbbbbb', 'dddddddddddd', '.d........d.'];
const PROPS = { k: INK, y: GOLD, w: CREAM, s: '#d8cebf', o: '#e8963a', b: '#b9824f', d: '#8a5a3c' };

// prettier-ignore
const TREES = [
  [6, 84], [88, 80], [186, 78], [243, 82], [330, 80], [400, 76], [474, 72], [86, 118], [8, 164], [70, 164], [200, 166],
  [284, 166], [412, 168], [440, 162], [468, 172], [470, 250], [404, 252],
] as const;

function paintSky(land: Picture): void {
  ['#8fd0ee', '#a0d8f0', '#b4e1f1', '#cbebf0', '#e2f3ea'].forEach((color, band) => {
    land.box(0, band * 11, WIDTH, 20, color);
    for (let x = band % 2; band > 0 && x < WIDTH; x += 2) land.dot(x, band * 11 - 1, color);
  });
  land.oval(30, 17, 11, 11, '#c9e6dc').oval(30, 17, 8, 8, '#fff0b3');
  for (const [x, y] of [
    [84, 18],
    [214, 13],
    [300, 27],
    [452, 15],
  ] as const)
    land
      .oval(x, y, 17, 4, '#ffffff')
      .oval(x - 5, y - 3, 7, 5, '#ffffff')
      .oval(x + 5, y - 2, 6, 4, '#ffffff');
  for (let x = 0; x < WIDTH; x++) {
    const far = 40 + 7 * Math.sin(x / 37 + 1) + 3 * Math.sin(x / 13);
    const near = 51 + 4 * Math.sin(x / 29 + 4) + 2 * Math.sin(x / 11);
    land.box(x, far, 1, 30, '#a5cdc0').dot(x, far, '#bfdfd0').box(x, near, 1, 30, '#7fb98a');
  }
}

function paintMeadow(land: Picture): void {
  const next = scatter(7);
  const somewhere = () => [Math.round(next() * WIDTH), Math.round(HORIZON + 6 + next() * (HEIGHT - HORIZON))] as const;
  land.box(0, HORIZON, WIDTH, HEIGHT, GRASS);
  for (let count = 0; count < 40; count++) land.oval(...somewhere(), 10 + next() * 14, 3, lighter(GRASS, 0.08));
  for (let count = 0; count < 260; count++) land.stamp(...somewhere(), ['#.#', '.#.'], { '#': darker(GRASS, 0.13) });
  for (let count = 0; count < 90; count++)
    land.stamp(...somewhere(), ['f', 'g'], { f: [CREAM, GOLD, '#f08fb5'][count % 3]!, g: darker(GRASS) });
}

function paintRoads(land: Picture): void {
  const next = scatter(3);
  const roads = [
    [0, POST_ROAD - 8, WIDTH, 16],
    [0, HIGH_STREET - 11, 338, 22],
    [LANE - 6, POST_ROAD, 12, HEIGHT - POST_ROAD],
  ] as const;
  for (const [x, y, width, height] of roads) land.box(x - 1, y - 1, width + 2, height + 2, '#b9a273');
  for (const [x, y, width, height] of roads) {
    land.box(x, y, width, height, '#e8d3a4');
    for (let count = 0; count < (width * height) / 36; count++)
      land.box(x + next() * (width - 3), y + next() * (height - 1), 3, 1, count % 3 ? '#dac28f' : '#f3e4bd');
  }
}

function paintRiver(land: Picture): void {
  const next = scatter(11);
  for (let y = HORIZON; y < HEIGHT; y++) {
    const middle = Math.round(370 + 5 * Math.sin((y - POST_ROAD) / 21));
    const reach = Math.round(Math.min(17 + (y - POST_ROAD) / 30, 2 + (y - HORIZON) / 3.5));
    land
      .box(middle - reach - 2, y, reach * 2 + 4, 1, '#dcc994')
      .box(middle - reach, y, reach * 2, 1, lighter(WATER, 0.25))
      .box(middle - reach + 2, y, reach * 2 - 4, 1, WATER)
      .box(middle - reach / 2, y, reach, 1, darker(WATER, 0.06));
    if (y % 4 === 0) land.box(middle - reach + 2 + next() * (reach * 2 - 8), y, 4, 1, lighter(WATER, 0.55));
  }
  land.stamp(364, 188, DUCK, PROPS).stamp(373, 197, DUCK, PROPS);
}

function paintBridge(land: Picture): void {
  const width = BRIDGE.to - BRIDGE.from;
  const bridge = new Picture(width + 2, 36).box(1, 5, width, 17, '#ddd3c2').box(1, 20, width, 14, darker(STONE, 0.15));
  for (let x = 3; x < width; x += 5) bridge.box(x, 7, 1, 13, '#cfc4b0');
  for (const x of [14, 36]) bridge.oval(x, 34, 9, 9, STONE).oval(x, 34, 7, 7, darker(WATER, 0.55));
  for (const y of [3, 19]) {
    bridge.box(1, y, width, 2, lighter(STONE, 0.5)).box(1, y + 2, width, 2, darker(STONE, 0.3));
    for (const x of [1, width / 2 - 1, width - 3]) bridge.box(x, y - 2, 4, 6, STONE).box(x, y - 2, 4, 1, CREAM);
  }
  const cut = new Picture(width + 2, 35).stand(width / 2 + 1, 36, bridge.outline());
  land.stand(BRIDGE.from + width / 2, POST_ROAD + 21, cut).box(BRIDGE.from + 6, POST_ROAD + 21, width - 10, 3, SHADOW);
}

function tree(seed: number): Picture {
  const next = scatter(seed * 7919);
  const leaf = ['#4f9a58', '#5da84f', '#3f8a5c', '#e79bb4'][seed % 4]!;
  const picture = new Picture(24, 28)
    .box(10, 17, 4, 10, '#8a5a3c')
    .box(13, 17, 1, 10, darker('#8a5a3c'))
    .oval(12, 13, 11, 8, darker(leaf, 0.22))
    .oval(11, 10, 9, 9, leaf)
    .oval(9, 7, 5, 4, lighter(leaf, 0.2));
  for (let count = 0; count < 12; count++)
    picture.box(5 + next() * 12, 5 + next() * 12, 2, 1, count % 2 ? darker(leaf, 0.22) : lighter(leaf, 0.3));
  return picture.outline(darker(leaf, 0.65));
}

function paintPasture(land: Picture): void {
  for (const y of [186, 224]) {
    land.box(408, y + 1, 72, 1, CREAM).box(408, y + 4, 72, 1, CREAM);
    for (let x = 408; x < WIDTH; x += 7) land.box(x, y, 2, 7, CREAM).box(x, y + 7, 3, 1, SHADOW);
  }
  for (const [x, y] of [
    [424, 208],
    [446, 217],
    [464, 205],
  ] as const)
    land.oval(x, y - 1, 6, 2, SHADOW).stand(x, y, Picture.of(SHEEP, PROPS));
}

/** Everything that never changes. */
export function paintLandscape(): Picture {
  const land = new Picture(WIDTH, HEIGHT);
  for (const paint of [paintSky, paintMeadow, paintRoads, paintRiver, paintBridge, paintPasture]) paint(land);
  TREES.forEach(([x, y], index) => land.oval(x + 2, y - 1, 9, 3, SHADOW).stand(x, y, tree(index)));
  for (const x of [184, 245]) land.stamp(x - 2, SITES.bank.y - LAMP.length, LAMP, PROPS);
  for (const x of [132, 232]) land.stand(x, 152, Picture.of(BENCH, PROPS));
  return land;
}

import { CREAM, darker, GOLD, lighter, Picture, scatter } from './picture';

const BOLT = [
  '...####',
  '..####.',
  '..###..',
  '.###...',
  '.######',
  '...###.',
  '..###..',
  '..##...',
  '.##....',
  '.#.....',
  '#......',
];

// prettier-ignore
const BILLOWS = [[22, 28, 20, 9], [44, 19, 20, 14], [74, 16, 24, 14], [102, 22, 20, 12], [118, 29, 16, 8], [68, 30, 44, 9]] as const;

export function paintCloud(): Picture {
  const color = '#646b8c';
  const cloud = new Picture(136, 42);
  for (const [x, y, across, down] of BILLOWS) cloud.oval(x, y, across, down, darker(color, 0.3));
  for (const [x, y, across, down] of BILLOWS.slice(0, -1))
    cloud.oval(x - 1, y - 2, across - 2, down - 2, lighter(color, 0.18)).oval(x, y, across - 2, down - 2, color);
  return cloud.outline();
}

export const RAIN_FRAMES = 19;

export function paintRain(frame: number): Picture {
  const [width, height] = [124, RAIN_FRAMES * 6];
  const next = scatter(5);
  const rain = new Picture(width, height);
  for (let drop = 0; drop < 130; drop++)
    rain.box(next() * width, (next() * height + frame * 6) % height, 1, 4, drop % 2 ? '#d5ecffcc' : '#9cc8f0cc');
  return rain;
}

export function paintBolt(): Picture {
  return Picture.of(BOLT, { '#': GOLD });
}

/** The breaker, as a bar across the bridge. */
export function paintBarrier(): Picture {
  const barrier = new Picture(22, 14).box(2, 4, 2, 9, '#8a5a3c').box(18, 4, 2, 9, '#8a5a3c');
  for (let x = 1; x < 21; x += 4) barrier.box(x, 2, 4, 5, x % 8 === 1 ? '#d9534f' : CREAM);
  return barrier.outline();
}

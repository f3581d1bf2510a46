import type { Building, Point, Service } from '../map';
import { Facade } from './masonry';
import { CREAM, darker, GOLD, INK, type Picture } from './picture';

const GOODS = { b: '#b9713a', l: '#e8b06a', r: '#d9534f', p: '#f08fb5', g: '#4f9a58', u: '#4a72b8', w: CREAM, y: GOLD };

const BOW = ['.yyy......yyy.', 'yy.yy....yy.yy', 'yy..yy..yy..yy', '.yyyyyllyyyyy.', '...yyyllyyy...'];
const CLOCK_HANDS = ['#...', '#...', '#...', '####'];
const LETTER = ['bwwwwwwwb', 'wbwwwwwbw', 'wwbwwwbww', 'wwwbrbwww', 'wwwwwwwww', 'wwwwwwwww'];
const KEY = ['.yy.......', 'y..yyyyyyy', 'y..y...y.y', '.yy.......'];
const SCALES = ['....y....', 'yyyyyyyyy', '.y..y..y.', 'yyy.y.yyy', '....y....', '..yyyyy..'];
const LOAVES = ['......blb...', '.blb.bbbbb..', 'bbbbb.....rr', 'wwwwwwwwwwww'];
const BOOKS = ['r..u...p..u.', 'rg.ub.gp.rug', 'rgbubrgpbrug', 'rgbubrgpbrug'];
const BLOOMS = ['.p..r..w..p.', 'pyprgrwywpyp', '.g.gg.gg..g.', 'bbbbbbbbbbbb'];
const PRODUCE = ['.rr.r..gg.g..yy.y.', 'rrrrr.ggggg.yyyyy.', 'bbbbb.bbbbb.bbbbb.'];

/** The mouth of each chimney, from the building's door. */
export const CHIMNEYS: Record<Service, Point> = {
  'gift-card': { x: 20, y: -58 },
  checkout: { x: 29, y: -60 },
  merchant: { x: 12, y: -54 },
  gateway: { x: -21, y: -60 },
  bank: { x: 28, y: -64 },
  reconcile: { x: 18, y: -58 },
};

/** A blank of the given size, with the service's chimney already on it. */
function plot(service: Service, width: number, height: number, isLit: boolean): Facade {
  const { x, y } = CHIMNEYS[service];
  return new Facade(width, height, isLit).chimney(width / 2 + x, height + y);
}

function shop(name: string, wall: string, roof: string, trim: string, goods: readonly string[]) {
  return (isLit: boolean) =>
    new Facade(60, 56, isLit)
      .wall(4, 17, 52, 38, wall, 'plank')
      .roof(1, 3, 58, 15, roof)
      .pane(8, 39, 12, 10)
      .pane(39, 39, 12, 10)
      .stamp(8, 45, goods, GOODS)
      .stamp(39, 45, goods, GOODS)
      .door(30, trim)
      .awning(4, 31, 52, trim)
      .sign(30, 20, name, darker(trim, 0.35));
}

function bank(isLit: boolean): Facade {
  const stone = '#ece4d4';
  const facade = plot('bank', 80, 80, isLit)
    .oval(40, 20, 14, 14, '#d9a441')
    .oval(38, 18, 10, 11, GOLD)
    .oval(35, 14, 3, 4, '#ffe6a3')
    .box(39, 2, 2, 5, GOLD)
    .roof(3, 22, 74, 12, '#7c8aa5')
    .wall(5, 34, 70, 45, '#bdb3ac')
    .gable(40, 19, 14, 2.7, '#d8cebf', stone)
    .oval(40, 28, 3, 3, '#d9a441')
    .box(2, 33, 76, 12, stone)
    .box(2, 33, 76, 1, darker(stone, 0.3))
    .box(4, 45, 72, 2, darker(stone, 0.55))
    .sign(40, 35, 'Bank', '#37507e')
    .window(15, 53, 7, 13)
    .window(58, 53, 7, 13)
    .door(40, '#37507e', 14, 24);
  for (const x of [6, 25, 50, 69])
    facade
      .box(x, 46, 5, 28, stone)
      .box(x + 4, 46, 1, 28, darker(stone))
      .box(x + 2, 48, 1, 24, darker(stone, 0.08))
      .box(x - 1, 46, 7, 2, CREAM)
      .box(x - 1, 72, 7, 2, CREAM);
  return facade.box(3, 74, 74, 2, stone).box(1, 76, 78, 3, '#cfc6bb').box(1, 76, 78, 1, CREAM);
}

const PLANS: Record<Building, (isLit: boolean) => Facade> = {
  'gift-card': (isLit) =>
    plot('gift-card', 70, 64, isLit)
      .wall(4, 27, 62, 36, '#f7d3d6')
      .roof(1, 11, 68, 17, '#c9527c')
      .box(32, 11, 6, 17, GOLD)
      .box(37, 11, 1, 17, '#d9a441')
      .stamp(28, 6, BOW, GOODS)
      .sign(35, 31, 'Gift cards', '#93365f')
      .window(12, 46, 11)
      .window(47, 46, 11)
      .door(35, '#c9527c'),

  checkout: (isLit) =>
    plot('checkout', 88, 96, isLit)
      .wall(4, 57, 80, 38, '#f3e2bd', 'brick')
      .roof(1, 41, 86, 17, '#2f8f92')
      .wall(33, 24, 22, 34, '#f3e2bd', 'brick')
      .roof(30, 9, 28, 16, '#2f8f92', 0.85)
      .box(43, 1, 1, 9, CREAM)
      .box(44, 1, 7, 2, '#d9534f')
      .box(44, 3, 5, 2, '#d9534f')
      .oval(44, 39, 8, 8, INK)
      .oval(44, 39, 7, 7, isLit ? CREAM : '#8b8aa3')
      .stamp(43, 36, CLOCK_HANDS, { '#': INK })
      .sign(44, 62, 'Checkout', '#1d6470')
      .window(10, 77)
      .window(23, 77)
      .window(58, 77)
      .window(71, 77)
      .door(44, '#2f8f92', 14, 18),

  merchant: (isLit) =>
    plot('merchant', 52, 58, isLit)
      .wall(3, 23, 46, 34, '#d9d2ea', 'plank')
      .roof(1, 9, 50, 15, '#6d5aa8')
      .stamp(21, 14, KEY, GOODS)
      .sign(26, 27, 'Merchant', '#4d3f82')
      .window(8, 42, 7, 7)
      .window(37, 42, 7, 7)
      .door(26, '#6d5aa8'),

  gateway: (isLit) =>
    plot('gateway', 70, 66, isLit)
      .wall(4, 27, 62, 38, '#cf7358', 'brick')
      .roof(1, 11, 68, 17, '#4b5f8a')
      .gable(35, 8, 20, 1, '#cf7358', CREAM)
      .stamp(31, 20, LETTER, GOODS)
      .sign(35, 32, 'Gateway', '#33456e')
      .window(12, 47, 11)
      .window(47, 47, 11)
      .door(35, '#4b5f8a', 12, 17),

  reconcile: (isLit) =>
    plot('reconcile', 64, 64, isLit)
      .wall(4, 27, 56, 36, '#cfc9b8', 'brick')
      .roof(1, 11, 62, 17, '#4c7a4f')
      .gable(32, 10, 18, 0.9, '#35583f', CREAM)
      .stamp(28, 21, SCALES, GOODS)
      .sign(32, 31, 'Reconcile', '#35583f')
      .window(11, 46, 9)
      .window(44, 46, 9)
      .door(32, '#4c7a4f'),

  bank,
  bakery: shop('Bakery', '#fbe7c0', '#c8693f', '#d9534f', LOAVES),
  books: shop('Books', '#cfe0ea', '#55628c', '#4a72b8', BOOKS),
  flowers: shop('Flowers', '#e6f0cf', '#a8566f', '#4f9a58', BLOOMS),

  stall: (isLit) =>
    new Facade(52, 42, isLit)
      .box(6, 18, 2, 23, '#8a5a3c')
      .box(44, 18, 2, 23, '#8a5a3c')
      .wall(6, 31, 40, 10, '#b9824f', 'plank')
      .stamp(9, 28, PRODUCE, GOODS)
      .stamp(27, 28, PRODUCE, GOODS)
      .awning(4, 12, 44, '#e8963a')
      .sign(26, 2, 'Your shop', '#9a5a1e'),
};

export const BUILDINGS = Object.keys(PLANS) as Building[];

export function paintBuilding(building: Building, isLit: boolean): Picture {
  const picture = PLANS[building](isLit).outline();
  return isLit ? picture : picture.wash('#181b38b0');
}

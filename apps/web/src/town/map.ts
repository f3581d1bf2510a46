export const WIDTH = 480;
export const HEIGHT = 256;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export const HORIZON = 58;
/** The middle line of each road. */
export const POST_ROAD = 131;
export const HIGH_STREET = 232;
export const LANE = 262;
export const BRIDGE = { from: 346, to: 394 };

/** Where each building meets the ground, at its door. */
export const SERVICE_SITES = {
  'gift-card': { x: 46, y: 122 },
  checkout: { x: 136, y: 122 },
  merchant: { x: 215, y: 122 },
  gateway: { x: 284, y: 122 },
  bank: { x: 436, y: 122 },
  reconcile: { x: 309, y: 220 },
} as const satisfies Record<string, Point>;

/** The demo's three shops, and a stall that stands for every other store. */
export const SHOP_SITES = {
  bakery: { x: 36, y: 220 },
  books: { x: 100, y: 220 },
  flowers: { x: 164, y: 220 },
  stall: { x: 224, y: 220 },
} as const satisfies Record<string, Point>;

export type Service = keyof typeof SERVICE_SITES;
export type Shop = keyof typeof SHOP_SITES;
export type Building = Service | Shop;
export type Place = Building | 'mailbag' | 'bridge';

export const SERVICES = Object.keys(SERVICE_SITES) as Service[];
export const SITES: Record<Place, Point> = {
  ...SERVICE_SITES,
  ...SHOP_SITES,
  mailbag: { x: 331, y: 123 },
  bridge: { x: 370, y: 122 },
};

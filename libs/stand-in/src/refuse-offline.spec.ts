import { refuseOffline } from './refuse-offline';

const limits = { floorLimit: 2000, totalLimit: 5000, maxListAgeSeconds: 60 };
const atEveryLimit = { amount: 2000, isListed: false, exposure: 3000, listAgeMs: 60_000 };

it('approves a sale that is exactly at every limit', () => {
  expect(refuseOffline(atEveryLimit, limits)).toBeUndefined();
  expect(refuseOffline(atEveryLimit, null)?.reason).toBe('not_offered');
});

it.each([
  ['card_listed', { isListed: true }],
  ['list_stale', { listAgeMs: 60_001 }],
  ['over_floor_limit', { amount: 2001, exposure: 0 }],
  ['over_total_limit', { exposure: 3001 }],
])('refuses with %s', (reason, change) => {
  expect(refuseOffline({ ...atEveryLimit, ...change }, limits)?.reason).toBe(reason);
});

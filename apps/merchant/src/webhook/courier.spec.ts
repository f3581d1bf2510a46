import { once } from 'node:events';
import { createServer } from 'node:http';
import { Courier } from './courier';
import { Destinations } from './destinations';

const PARCEL = { webhookId: 'msg_1', body: { type: 'ping', timestamp: '', data: {} }, secrets: ['whsec_c2VjcmV0'] };
const LOOPBACK = [{ address: '127.0.0.1', family: 4 }];
const production = new Destinations({ isSandboxOn: false });
const sandbox = new Destinations({ isSandboxOn: true });

describe('the courier', () => {
  let paths: string[];
  let connections: number;
  let port: number;
  let courier: Courier;
  const listener = createServer((request, response) => {
    paths.push(request.url);
    if (request.url === '/moved') response.writeHead(307, { location: '/target' }).end();
    else if (request.url === '/endless') response.writeHead(200).write('x'.repeat(100_000));
    else if (request.url !== '/silent') response.end();
  }).on('connection', () => connections++);

  const send = async (host: string, path = '/') =>
    (await courier.send({ ...PARCEL, url: `http://${host}:${port}${path}` })).attempt;

  beforeAll(async () => {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    port = (listener.address() as { port: number }).port;
  });
  beforeEach(() => {
    [paths, connections] = [[], 0];
  });
  afterEach(() => courier.close());
  afterAll(() => once(listener.close(), 'close'));

  it('does not connect to a name that resolves to a private address', async () => {
    courier = new Courier(production, async () => LOOPBACK);
    expect((await send('shop.test')).error).toMatch(/private or link-local/);
    expect(connections).toBe(0);
  });

  it.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'does not connect to the private address %s',
    async (host) => {
      courier = new Courier(production, async () => LOOPBACK);
      expect((await send(host)).error).toMatch(/private or link-local/);
      expect(connections).toBe(0);
    },
  );

  it('connects to the address that it checked, after one look-up for all who wait', async () => {
    const resolve = jest.fn(() => new Promise<typeof LOOPBACK>((done) => setTimeout(done, 50, LOOPBACK)));
    courier = new Courier(new Destinations({ isSandboxOn: false, networks: '127.0.0.1' }), resolve);
    expect(await Promise.all([send('shop.test'), send('shop.test')])).toMatchObject([
      { responseStatus: 200 },
      { responseStatus: 200 },
    ]);
    expect(resolve).toHaveBeenCalledTimes(1);
  });

  it('follows no redirect', async () => {
    courier = new Courier(sandbox, async () => LOOPBACK);
    expect((await send('shop.test', '/moved')).responseStatus).toBe(307);
    expect(paths).toEqual(['/moved']);
  });

  it('gives up on silence', async () => {
    courier = new Courier(sandbox, async () => LOOPBACK, 200);
    expect((await send('shop.test', '/silent')).error).toBe('No answer came within 0.2 s.');
  });

  it('does not read a body to its end', async () => {
    courier = new Courier(sandbox, async () => LOOPBACK, 600_000);
    expect((await send('shop.test', '/endless')).responseStatus).toBe(200);
  });
});

// These only compare text: nothing is contacted.
describe('destinations', () => {
  const PRIVATE = ['10.9.8.7', '172.31.0.1', '192.168.1.1', '127.0.0.2', '::1', 'fd12::1', '::ffff:10.0.0.1'];
  const SPECIAL = [
    '169.254.0.1',
    '::ffff:169.254.0.1',
    'fe80::1',
    '0.0.0.0',
    '::',
    '100.64.0.1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    '239.0.0.1',
  ];
  const PUBLIC = ['203.0.113.7', '172.32.0.1', '2001:db8::1', '::ffff:203.0.113.7'];
  const allowedBy = (destinations: Destinations) =>
    [...PRIVATE, ...SPECIAL, ...PUBLIC].filter((address) => destinations.allows(address));

  it('are public only', () => expect(allowedBy(production)).toEqual(PUBLIC));

  it('may be private in the sandbox, but never link-local', () =>
    expect(allowedBy(sandbox)).toEqual([...PRIVATE, ...PUBLIC]));

  it('include the networks that the operator lists', () => {
    expect(allowedBy(new Destinations({ isSandboxOn: false, networks: '10.9.0.0/16, fd12::/16' }))).toEqual([
      '10.9.8.7',
      'fd12::1',
      ...PUBLIC,
    ]);
    for (const networks of ['intranet', '10.0.0.0/', '10.0.0.0/33'])
      expect(() => new Destinations({ isSandboxOn: false, networks })).toThrow(/HOLDFAST_WEBHOOK_NETWORKS/);
  });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startHoldfast } from './holdfast';
import { PEER_POOLS, startPeer } from './peer';
import { Scoreboard } from './trial';

export interface Plan {
  readonly rounds: number;
  readonly seconds: number;
}

/** The first load on a fresh system also waits for the JIT compilers. */
const warmSecondsAt = (place: number) => (place === 0 ? 15 : 2);

/** Holdfast and each peer in turn, on a fresh system each time. */
export async function compare(
  { rounds, seconds }: Plan,
  peers: readonly string[],
  connectionCounts: readonly number[],
) {
  const unknown = peers.find((name) => !(name in PEER_POOLS));
  if (unknown) throw new Error(`There is no peer ${unknown}. There are: ${Object.keys(PEER_POOLS).join(', ')}.`);
  const board = new Scoreboard();
  for (let round = 0; round < rounds; round++) {
    for (const name of ['holdfast', ...peers]) {
      await board.on(name === 'holdfast' ? startHoldfast() : startPeer(name), async (trial) => {
        for (const [place, connections] of connectionCounts.entries())
          await trial(`${name} at ${connections}`, { connections, seconds, warmSeconds: warmSecondsAt(place) });
      });
    }
  }
  board.print();
}

/** Holdfast against itself: on one gift card, in an open loop, and while it exports every span. */
export async function vary({ rounds, seconds }: Plan) {
  const collector = createServer((request, response) => request.resume().on('end', () => response.end()));
  await once(collector.listen(0, '127.0.0.1').unref(), 'listening');
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}` };

  const board = new Scoreboard();
  const load = (place: number) => ({ connections: 256, seconds, warmSeconds: warmSecondsAt(place) });
  for (let round = 0; round < rounds; round++) {
    await board.on(startHoldfast(), async (trial) => {
      const { perSecond } = await trial('spread out', load(0));
      await trial('one gift card', { ...load(1), isHot: true });
      await trial('open loop at half the rate', { ...load(2), perSecond: perSecond / 2 });
    });
    await board.on(startHoldfast({ env }), (trial) => trial('traced', load(0)));
  }
  board.print();
}

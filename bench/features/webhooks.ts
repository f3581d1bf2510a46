import { eventually } from '@holdfast/testing';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { equal } from 'node:assert/strict';
import { Webhook } from 'standardwebhooks';
import { inParallel, type FeatureBench } from '../feature-bench';

export default {
  usualSize: 1000,
  async run({ stack, size, time }) {
    const store = await stack.newStore();
    const servers: Server[] = [];
    async function addEndpoint(receive: RequestListener): Promise<string> {
      const server = createServer(receive).listen(0, '127.0.0.1');
      servers.push(server);
      await once(server, 'listening');
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      return (await store.create('/v1/webhook-endpoints', { url, events: ['checkout.completed'] })).secret;
    }
    const sell = () =>
      inParallel(size, (index) => {
        const amount = 1003 + index;
        return store.create('/v1/checkouts', {
          amount,
          currency: 'USD',
          tenders: [{ type: 'external', method: 'cash', amount }],
        });
      });

    const heard = new Set<string>();
    async function sellAndHear(): Promise<void> {
      heard.clear();
      const checkouts = await sell();
      await eventually(() => equal(heard.size, size), { timeoutMs: 600_000, intervalMs: 10 });
      equal(checkouts.filter(({ id }) => heard.has(id)).length, size);
    }

    try {
      await sell();
      await time('cash checkouts, with no endpoint', size, sell);
      // Notices that are still on their way would reach the new endpoint.
      await eventually(async () => equal((await stack.sql('checkout', 'SELECT FROM outbox')).length, 0));
      const secret: string = await addEndpoint((request, response) => {
        void text(request).then((body) => {
          const { data } = new Webhook(secret).verify(body, request.headers as Record<string, string>) as {
            data: { id: string };
          };
          heard.add(data.id);
          response.end();
        });
      });
      await time('cash checkouts, each delivered and verified', size, sellAndHear);
      await addEndpoint(() => undefined);
      await time('the same, while a second endpoint hangs', size, sellAndHear);
    } finally {
      for (const server of servers) server.close().closeAllConnections();
    }
  },
} satisfies FeatureBench;

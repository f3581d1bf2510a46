// Restate's own ingress serves the handler `checkouts` of the service `v1` as POST /v1/checkouts, with Idempotency-Key.
import { createEndpointHandler, service } from '@restatedev/restate-sdk';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkout, orderOf } from './saga.mjs';

const [ingress, admin, fabric] = [0, 1, 2].map((offset) => `127.0.0.1:${Number(process.env.PORT) + offset}`);
const addresses = (address) => `bind-address = "${address}"\nadvertised-address = "http://${address}/"`;
const home = mkdtempSync(join(process.env.DATA_DIR, 'restate-'));

// Tuned in its favour: one partition, no compression, no statistics and no journal kept. Its log still flushes to disk.
writeFileSync(
  join(home, 'config.toml'),
  `disable-telemetry = true
disable-prometheus = true
log-filter = "warn"
listen-mode = "tcp"
bind-ip = "127.0.0.1"
advertised-host = "127.0.0.1"
${addresses(fabric)}
default-num-partitions = 1
rocksdb-perf-level = "disable"
networking.disable-compression = true
worker.storage.rocksdb-disable-statistics = true
log-server.rocksdb-disable-statistics = true
[ingress]
${addresses(ingress)}
[admin]
disable-web-ui = true
${addresses(admin)}
`,
);
const program = `node_modules/@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`;
const engine = spawn(program, ['--no-logo', '-c', join(home, 'config.toml'), '--base-dir', home], { stdio: 'ignore' });
engine.on('exit', () => process.exit());
process.on('SIGTERM', () => engine.kill('SIGKILL')).on('disconnect', () => engine.kill('SIGKILL'));

const checkouts = (context, body) =>
  checkout(orderOf(context.request().idempotencyKey, body), (name, run) => context.run(name, run));
const services = [service({ name: 'v1', handlers: { checkouts }, options: { journalRetention: 0 } })];
const endpoint = createServer(createEndpointHandler({ services })).listen(0, '127.0.0.1');
await once(endpoint, 'listening');

const body = JSON.stringify({ uri: `http://127.0.0.1:${endpoint.address().port}` });
const registration = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
while (!(await fetch(`http://${admin}/deployments`, registration).catch(() => undefined))?.ok) await sleep(200);
process.send('ready');

import { Caller, eventually, failedAuditChecks, runCli, splitOrder, TestStore } from '@holdfast/testing';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { freePort, plainEnvironment, run, useWorkshop } from './programs';

const { at, start, startPostgres } = useWorkshop();
const compose = (...args: string[]) => run('docker-compose', ['--file=docker-compose.yml', ...args]);
let services;

/** Does what the Dockerfile says with this machine's Node, each stage in a clean folder. */
async function buildImage() {
  mkdirSync(at('context'));
  for (const [, name] of readFileSync('.dockerignore', 'utf8').matchAll(/^!(.+)/gm))
    cpSync(name, at('context', name), { recursive: true });

  let image;
  for (const [, instruction, rest] of readFileSync('Dockerfile', 'utf8').matchAll(/^([A-Z]+) (.*)/gm)) {
    const words = rest.split(' ');
    if (instruction === 'FROM') image = { root: at(words[2] ?? 'image'), env: {} };
    else if (instruction === 'WORKDIR') mkdirSync((image.cwd = join(image.root, rest)), { recursive: true });
    else if (instruction === 'ENV') Object.assign(image.env, Object.fromEntries(words.map((word) => word.split('='))));
    else if (instruction === 'RUN') await run('sh', ['-c', rest], { cwd: image.cwd, env: plainEnvironment(image.env) });
    else if (instruction === 'ENTRYPOINT') image.entrypoint = JSON.parse(rest);
    else if (instruction === 'USER') image.user = rest;
    else if (instruction === 'COPY') {
      const from = at(words[0].startsWith('--from=') ? words.shift().slice('--from='.length) : 'context');
      const target = join(image.cwd, words.pop());
      for (const source of words.map((word) => join(from, word))) {
        const destination = statSync(source).isDirectory() ? target : join(target, basename(source));
        cpSync(source, destination, { recursive: true, verbatimSymlinks: true });
      }
    } else if (!['EXPOSE', 'CMD'].includes(instruction)) throw new Error(`This check cannot follow ${instruction}`);
  }
  return image;
}

beforeAll(async () => {
  await run('sh', ['deploy/make-secrets.sh', at('.env')]);
  ({ services } = JSON.parse(await compose(`--env-file=${at('.env')}`, 'config', '--format=json')));
});

test('the compose file has no default secret', async () => {
  writeFileSync(at('empty.env'), '');
  await expect(compose(`--env-file=${at('empty.env')}`, 'config', '--quiet')).rejects.toThrow('make-secrets.sh');
});

test('it publishes on loopback only, and checks the health of whatever keeps running', () => {
  const published = Object.values(services).flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip));
  expect(published).toEqual(['127.0.0.1', '127.0.0.1']);
  expect(Object.keys(services).filter((name) => !services[name].healthcheck)).toEqual(['migrate']);
});

// It installs and builds everything again, which takes minutes.
const slowTest = process.env.SLOW_CHECKS ? test : test.skip;

slowTest(
  "the image's files, started as the compose file says, pay a checkout and export its spans over OTLP",
  async () => {
    const image = await buildImage();
    expect(image.user).toMatch(/^[1-9]\d*:/);
    expect(['nx', 'jest', 'react'].filter((name) => existsSync(join(image.cwd, 'node_modules', name)))).toEqual([]);

    // A port on loopback stands in for each container's name.
    const ports = {};
    for (const name of Object.keys(services)) ports[name] = await freePort();
    const listensOn = { postgres: '5432', nats: '4222', jaeger: '4318' };
    const onLoopback = (value: string) =>
      value.replace(/(?<=@|\/\/)([a-z-]+):(\d+)(?=\/|$)/, (address, host, port) =>
        port === (listensOn[host] ?? image.env.PORT) ? `127.0.0.1:${ports[host]}` : `${address} is not listened on`,
      );

    await startPostgres(
      ports.postgres,
      services.postgres.environment.POSTGRES_PASSWORD,
      services.postgres.command.slice(1),
    );
    const natsConfig = readFileSync(services.nats.volumes.find(({ type }) => type === 'bind').source, 'utf8')
      .replace('4222', `${ports.nats}\nhost: 127.0.0.1`)
      .replace('8222', String(await freePort()))
      .replace('/data', at('nats'));
    writeFileSync(at('nats.conf'), natsConfig);
    const [, nats] = (await runCli(['provision'])).stdout.split('\n');
    start(nats, ['--config', at('nats.conf')], { env: services.nats.environment });

    const exported: Buffer[] = [];
    const collector = createServer((request, response) => {
      if (request.url === '/v1/traces') request.on('data', (chunk) => exported.push(chunk));
      request.resume().on('end', () => response.end());
    });
    await once(collector.listen(ports.jaeger, '127.0.0.1').unref(), 'listening');

    const started = new Map<string, Promise<unknown>>();
    async function startService(name: string): Promise<void> {
      const { image: imageName, command, environment, depends_on = {}, healthcheck } = services[name];
      if (imageName !== services.migrate.image) return;
      await Promise.all(Object.keys(depends_on).map(startOnce));
      const settings = Object.entries(environment).map(([key, value]) => [key, onLoopback(value)]);
      const local = { PATH: process.env.PATH, HOST: '127.0.0.1', PORT: ports[name] };
      const options = { cwd: image.cwd, env: { ...image.env, ...Object.fromEntries(settings), ...local } };
      const [program, ...args] = [...image.entrypoint, ...command];
      if (!healthcheck) return void (await run(program, args, options));
      await start(program, args, options)(() => run(healthcheck.test[1], healthcheck.test.slice(2), options));
    }
    const startOnce = (name: string) => started.get(name) ?? started.set(name, startService(name)).get(name);
    await Promise.all(Object.keys(services).map(startOnce));

    const admin = new Caller(`http://127.0.0.1:${ports.edge}`, services.edge.environment.HOLDFAST_ADMIN_KEY);
    const store = new TestStore(admin, await admin.create('/v1/stores', { name: 'Shop', currency: 'USD' }));
    const checkout = await store.create('/v1/checkouts', (await splitOrder(store)).order);
    expect(checkout.paid).toBe(true);
    expect((await admin.get('/')).text).toContain('<script');
    expect((await admin.get('/v1/demo/town')).status).toBe(200);
    expect(await failedAuditChecks(admin)).toEqual([]);
    await eventually(() => expect(Buffer.concat(exported).includes(checkout.traceId, 0, 'hex')).toBe(true));
    collector.close().closeAllConnections();
  },
);

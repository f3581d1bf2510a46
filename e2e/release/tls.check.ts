import { failedAuditChecks, runCli, splitOrder, startStack } from '@holdfast/testing';
import { readFileSync, writeFileSync } from 'node:fs';
import { freePort, plainEnvironment, run, useWorkshop } from './programs';

// The production overlay's NATS configuration and settings, with loopback ports and scratch paths for the cluster's.
const OVERLAY = 'deploy/overlays/production';
const PASSWORD = 'a-password-for-this-check';
const { folder, at, start, startPostgres } = useWorkshop();
const text = (path: string) => readFileSync(path, 'utf8');
let env: Record<string, string>;

async function makeCertificates(): Promise<void> {
  const make = (name: string, ...args: string[]) =>
    run(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', `${name}.key`, '-out', `${name}.crt`, ...args],
      { cwd: folder },
    );
  await make('ca', '-subj', '/CN=authority');
  const leaf = ['-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=CA:FALSE'];
  await make('tls', '-subj', '/CN=localhost', '-CA', 'ca.crt', '-CAkey', 'ca.key', ...leaf);
}

async function startNatsCluster(): Promise<string> {
  const [, nats] = (await runCli(['provision'])).stdout.split('\n');
  const nodes = [];
  for (let node = 0; node < 3; node++)
    nodes.push({ 4222: await freePort(), 6222: await freePort(), 8222: await freePort() });
  for (const [node, ports] of nodes.entries()) {
    const config = text(`${OVERLAY}/nats.conf`)
      .replace(/nats-(\d)\.nats-nodes:6222/g, (_route, other) => `localhost:${nodes[other][6222]}`)
      .replace(/port: (\d222)/g, (_line, port) => `port: ${ports[port]}`)
      .replace('cluster {', 'host: 127.0.0.1\ncluster {\n  host: 127.0.0.1')
      .replaceAll('/etc/nats-tls', folder)
      .replace('/data', at(`nats-${node}`));
    writeFileSync(at(`nats-${node}.conf`), config);
    const env = plainEnvironment({ POD_NAME: `nats-${node}`, NATS_PASSWORD: PASSWORD });
    start(nats, ['--config', at(`nats-${node}.conf`)], { env });
  }
  return nodes.map((ports) => `tls://holdfast:${PASSWORD}@localhost:${ports[4222]}`).join();
}

beforeAll(async () => {
  await makeCertificates();
  const port = await freePort();
  await startPostgres(port, PASSWORD, ['--ssl=on'], {
    'server.crt': text(at('tls.crt')),
    'server.key': text(at('tls.key')),
    'root.crt': text(at('ca.crt')),
    'pg_hba.conf': 'hostssl all all all scram-sha-256\n',
  });
  const settings = [...text(`${OVERLAY}/kustomization.yaml`).matchAll(/- ([A-Z_]+)=(.*)/g)];
  env = {
    ...Object.fromEntries(settings.map(([, name, value]) => [name, value.replace('/etc/holdfast-trust', folder)])),
    DATABASE_URL: `postgres://holdfast:${PASSWORD}@localhost:${port}/postgres`,
    NATS_URL: await startNatsCluster(),
  };
});

test('a database whose certificate cannot be verified is refused', async () => {
  const { status, stderr } = await runCli(['migrate'], { env: { ...env, NODE_EXTRA_CA_CERTS: undefined } });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('certificate') });
});

test('migrations that start together each run once', async () => {
  const runs = await Promise.all([1, 2, 3].map(() => runCli(['migrate'], { env })));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual([1, 2, 3].map(() => [0, '']));
  expect(runs.flatMap(({ stdout }) => stdout.match(/ran WritePath/g) ?? [])).toHaveLength(6);
});

test('a checkout is paid over TLS to an outside PostgreSQL and a NATS cluster, and backed up', async () => {
  const stack = await startStack({ env });
  try {
    expect(stack.info().processes.filter(({ url }) => !url)).toEqual([]);
    const store = await stack.newStore();
    expect((await store.create('/v1/checkouts', (await splitOrder(store)).order)).paid).toBe(true);
    expect(await failedAuditChecks(stack.admin)).toEqual([]);
    const backup = ['backup', at('backup'), '--data-dir', stack.dataDir];
    expect(await runCli(backup, { env: { ...env, PGSSLROOTCERT: at('ca.crt') } })).toMatchObject({ status: 0 });
  } finally {
    await stack.stop();
  }
});

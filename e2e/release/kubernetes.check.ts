import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { freePort, run, useWorkshop } from './programs';

const { at, start } = useWorkshop();
let connection: string[];
const kubectl = (...args: string[]) => run('kubectl', [...connection, ...args]);
const validate = (...source: string[]) =>
  kubectl('apply', '--dry-run=server', '--validate=strict', '--warnings-as-errors', '--output=json', ...source);

beforeAll(async () => {
  const [store, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  start('etcd', [
    `--data-dir=${at('etcd')}`,
    `--listen-client-urls=${store}`,
    `--advertise-client-urls=${store}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ]);
  const [port, token] = [await freePort(), randomUUID()];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(at('accounts.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(at('tokens.csv'), `${token},admin,1,system:masters\n`);
  writeFileSync(at('kubeconfig'), '');
  const until = start('kube-apiserver', [
    `--etcd-servers=${store}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    `--cert-dir=${at('certificates')}`,
    `--token-auth-file=${at('tokens.csv')}`,
    `--service-account-key-file=${at('accounts.key')}`,
    `--service-account-signing-key-file=${at('accounts.key')}`,
    '--service-account-issuer=https://127.0.0.1',
    '--service-cluster-ip-range=10.0.0.0/24',
    '--endpoint-reconciler-type=none',
  ]);
  connection = [
    `--kubeconfig=${at('kubeconfig')}`,
    `--cache-dir=${at('cache')}`,
    `--server=https://127.0.0.1:${port}`,
    `--certificate-authority=${at('certificates/apiserver.crt')}`,
    `--token=${token}`,
  ];
  await until(() => kubectl('get', '--raw=/readyz'));
  await kubectl('apply', '--filename=deploy/base/namespace.yaml');
});

describe.each(['demo', 'production'])('the %s overlay', (overlay) => {
  let items;
  const all = (kind: string) => items.filter((item) => item.kind === kind);
  beforeAll(async () => {
    ({ items } = JSON.parse(await validate(`--kustomize=deploy/overlays/${overlay}`)));
  });

  test('gives each app probes, resources, a Service, a disruption budget and an autoscaler', () => {
    const apps = all('Deployment').filter(({ metadata }) => metadata.name.startsWith('holdfast-'));
    expect(apps).toHaveLength(overlay === 'demo' ? 8 : 7);
    for (const { metadata, spec } of apps) {
      expect(spec.template.spec.containers[0]).toMatchObject({
        args: ['serve', metadata.name.replace('holdfast-', '')],
        readinessProbe: { httpGet: { path: '/readyz' } },
        livenessProbe: { httpGet: { path: '/healthz' } },
        resources: { requests: { cpu: expect.any(String) }, limits: { memory: expect.any(String) } },
      });
      expect(all('Service').map(({ spec }) => spec.selector)).toContainEqual(spec.selector.matchLabels);
      expect(all('PodDisruptionBudget').map(({ spec }) => spec.selector)).toContainEqual(spec.selector);
      expect(all('HorizontalPodAutoscaler').map(({ spec }) => spec.scaleTargetRef.name)).toContain(metadata.name);
    }
  });

  test('points the edge only at Services that exist', () => {
    const { data } = all('ConfigMap').find(({ metadata }) => metadata.name.startsWith('settings'));
    const hosts = Object.values(data).flatMap((value) => /^http:\/\/([a-z-]+):/.exec(value)?.[1] ?? []);
    expect(hosts.length).toBeGreaterThanOrEqual(6);
    expect(all('Service').map(({ metadata }) => metadata.name)).toEqual(expect.arrayContaining(hosts));
    expect(data.HOLDFAST_SANDBOX).toBe(String(overlay === 'demo'));
  });

  test('holds no secret, and refers only to those that make-secrets.sh names', async () => {
    expect(all('Secret')).toEqual([]);
    await run('sh', ['deploy/make-secrets.sh', at(`${overlay}.env`)]);
    const made = readFileSync(at(`${overlay}.env`), 'utf8').match(/^\w+/gm);
    const containers = items.flatMap(({ spec }) => spec?.template?.spec.containers ?? []);
    const keys = containers.flatMap(({ env = [] }) =>
      env.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef?.key ?? []),
    );
    expect(keys).toContain('HOLDFAST_SECRET');
    expect(made).toEqual(expect.arrayContaining(keys));
  });
});

test('the same validation refuses a pod that may gain privileges', async () => {
  const manifests = await kubectl('kustomize', 'deploy/overlays/production');
  writeFileSync(
    at('loose.yaml'),
    manifests.replace('allowPrivilegeEscalation: false', 'allowPrivilegeEscalation: true'),
  );
  await expect(validate(`--filename=${at('loose.yaml')}`)).rejects.toThrow('would violate PodSecurity "restricted');
});

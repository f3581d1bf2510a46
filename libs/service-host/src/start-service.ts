import { defineTopic } from '@holdfast/contracts';
import { JobWorker, Outbox, Runner, startHousekeeping } from '@holdfast/event-store';
import { Authenticator, Pipeline, sendProblem } from '@holdfast/http-api';
import {
  Bus,
  CallClient,
  JetStreamStrategy,
  JobStrategy,
  natsOptionsOf,
  OutboxRelay,
  Queries,
} from '@holdfast/messaging';
import { CrashPoints } from '@holdfast/sandbox';
import { Keyring } from '@holdfast/secrets';
import { log, startTracing } from '@holdfast/telemetry';
import type { ArgumentsHost } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Transport } from '@nestjs/microservices';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { setTimeout as sleep } from 'node:timers/promises';
import { migrate, openDatabase } from './database';
import type { ServiceDefinition } from './define-service';
import { holdingsOf } from './feature';
import { serveHealth } from './health';
import { hostModule } from './host-module';
import { stopOnSignal } from './lifetime';
import { startLiveFeed } from './live-feed';
import { NEST_LOGGER } from './nest-logger';
import { requiredSetting, Settings } from './settings';
import { exposeWorkMetrics } from './work-metrics';

/** How long open requests, and then running jobs, get to finish when the process is asked to stop. */
const DRAIN_MS = 3000;

export async function startService(definition: ServiceDefinition): Promise<void> {
  const { name, messagePaceMs } = definition;
  const settings = new Settings();
  const databaseUrl = requiredSetting('DATABASE_URL');
  log.setBindings({ service: name });
  const stopTracing = await startTracing(name);
  const [database, bus] = await Promise.all([
    openDatabase(databaseUrl, definition),
    Bus.connect(settings.natsUrl, name),
  ]);
  await migrate(database);

  const keyring = new Keyring(settings.secret);
  const crashPoints = new CrashPoints(name, holdingsOf(definition.module).crashPoints);
  const queries = new Queries(settings.natsUrl);
  const authenticator = new Authenticator(keyring, settings.adminKey, queries, bus);
  const runner = new Runner({ service: name, databaseUrl, crashPoints, messagePaceMs });
  const relay = new OutboxRelay(name, bus, new Outbox(database));
  runner.onCommit((commit) => relay.publish(commit));
  const jobs = new JobStrategy(new JobWorker(database, runner));
  const jetStream = new JetStreamStrategy(name, bus, runner, settings.streamReplicas);
  wakeOtherReplicas(name, bus, runner);
  startLiveFeed(name, bus, runner);
  exposeWorkMetrics(name, holdingsOf(definition.module).aggregates, database, bus, runner);

  const machinery = [
    authenticator,
    bus,
    new CallClient(name, bus),
    crashPoints,
    database,
    keyring,
    queries,
    runner,
    settings,
  ];
  const adapter = new FastifyAdapter({
    return503OnClosing: false,
    skipMiddie: true,
    frameworkErrors: (error: unknown, _request: unknown, reply: FastifyReply) => sendProblem(reply, error),
  });
  const app = await NestFactory.create<NestFastifyApplication>(hostModule(definition, machinery), adapter, {
    logger: NEST_LOGGER,
    bodyParser: false,
  });
  const server = adapter.getInstance<FastifyInstance>();
  new Pipeline(authenticator, runner, keyring, settings.isSandboxOn).attachTo(server);
  app.useGlobalFilters({
    catch: (error: unknown, host: ArgumentsHost) => sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error),
  });
  serveHealth(server, name, {
    isAlive: () => !bus.isClosed,
    isReady: () =>
      jetStream.isReady &&
      bus.isConnected &&
      database.query('SELECT').then(
        () => true,
        () => false,
      ),
  });

  app.connectMicroservice({ strategy: jobs });
  app.connectMicroservice({ strategy: jetStream });
  app.connectMicroservice({ transport: Transport.NATS, options: { ...natsOptionsOf(settings.natsUrl), queue: name } });
  await app.init();
  await app.startAllMicroservices();
  await server.listen(settings.listener);
  const stopHousekeeping = startHousekeeping(database);
  log.info({ port: settings.port }, 'serving');

  stopOnSignal(async () => {
    // Open requests need the bus and the jobs to finish, so those stop after them.
    const closed = server.close();
    await Promise.race([closed, sleep(DRAIN_MS)]);
    runner.releaseWaiters();
    await Promise.race([Promise.all([jobs.close(), jetStream.close()]), sleep(DRAIN_MS)]);
    stopHousekeeping();
    relay.stop();
    await Promise.race([runner.stop(), sleep(DRAIN_MS)]);
    jetStream.confirm();
    await Promise.race([Promise.all([bus.close(), stopTracing()]), sleep(DRAIN_MS)]);
  });
}

/** A saga may finish on another replica than the one that holds its request. */
function wakeOtherReplicas(service: string, bus: Bus, runner: Runner): void {
  const changed = defineTopic<readonly string[]>(`changed.${service}`);
  bus.listen(changed, (ids) => runner.wake(ids));
  runner.onCommit(({ awaited }) => awaited.length > 0 && bus.broadcast(changed, awaited));
}

import type { ConnectionOptions } from 'nats';

/** From `nats://user:password@host:port`, or several joined by commas. The client ignores credentials and `tls://` in a URL. */
export function natsOptionsOf(natsUrl: string): ConnectionOptions & { servers: string[] } {
  const urls = natsUrl.split(',').map((url) => new URL(url.trim()));
  const { username, password, protocol } = urls[0]!;
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return {
    servers: urls.map(({ host }) => host),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(protocol === 'tls:' && { tls: {} }),
    waitOnFirstConnect: true,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 200,
    timeout: 2000,
    pingInterval: 2000,
    maxPingOut: 3,
    noAsyncTraces: true,
  };
}

import { createClient, HoldfastError } from '@holdfast/client';
import type { FastifyRequest } from 'fastify';

export function refusal(status: number, code: string, detail: string): HoldfastError {
  return new HoldfastError({ type: 'about:blank', title: code, status, code, detail }, undefined);
}

/** A hook that asks the API whose key or session the caller has. */
export function adminOnly(url: string) {
  const anonymous = createClient({ url, retryForMs: 0 });
  return async ({ method, headers: { authorization = '', cookie = '', ...others } }: FastifyRequest): Promise<void> => {
    const { role } = await anonymous.get('/v1/session', { headers: { authorization, cookie } });
    if (role !== 'admin') throw refusal(403, 'forbidden', 'The demo takes the admin key.');
    // A browser adds the cookie to a form that another port's page posts, but that page cannot add a header.
    if (method !== 'GET' && !/^Bearer +\S+$/i.test(authorization) && !others['x-requested-with'])
      throw refusal(403, 'forbidden', 'A change made with a session needs the X-Requested-With header.');
  };
}

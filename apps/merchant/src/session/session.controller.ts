import { IdentitiesChanged, type Identity } from '@holdfast/contracts';
import {
  bearerKeyOf,
  Problem,
  RawReply,
  requireOwnPage,
  Route,
  SESSION_COOKIE,
  sessionTokenOf,
  type Call,
} from '@holdfast/http-api';
import { Bus } from '@holdfast/messaging';
import { Keyring } from '@holdfast/secrets';
import { Settings } from '@holdfast/service-host';
import { Controller } from '@nestjs/common';
import type { IncomingHttpHeaders } from 'node:http';
import { DataSource } from 'typeorm';
import { KeyHolders } from '../key/key-holders';
import { KeyRow } from '../key/key.entity';
import { PASS_SECONDS, Passes } from './passes';
import { Session, sessionView, SignIn, SignInLink } from './session.dto';

const FROM_OWN_PAGE = { 'X-Requested-With': 'Required, with any value. Pages of other origins cannot send it.' };
const NO_STORE = { 'cache-control': 'no-store' };

function cookieHeaders(request: IncomingHttpHeaders, token: string, maxAgeSeconds: number): Record<string, string> {
  // TLS ends before the edge, so only the browser can say whether it is in use.
  const secure = request.origin?.startsWith('https:') ? '; Secure' : '';
  return {
    ...NO_STORE,
    'set-cookie': `${SESSION_COOKIE}=${token}; Path=/; Max-Age=${maxAgeSeconds}; HttpOnly; SameSite=Strict${secure}`,
  };
}

@Controller()
export class SessionController {
  constructor(
    private readonly passes: Passes,
    private readonly holders: KeyHolders,
    private readonly database: DataSource,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  @Route('POST', '/v1/sessions', {
    summary: 'Sign in: exchange a key, or a sign-in link, for a cookie',
    access: 'public',
    isKeyless: true,
    headers: FROM_OWN_PAGE,
    body: SignIn,
    status: 201,
    returns: Session,
  })
  async signIn({ body: { key, linkToken }, headers }: Call<SignIn>): Promise<RawReply> {
    requireOwnPage(headers);
    if (!key === !linkToken) throw Problem.invalid('key', 'or else linkToken is required, but not both');
    const keyHash = key ? this.keyring.hash('api key', key.trim()) : await this.passes.redeem('link', linkToken!);
    const identity = await this.holders.find(keyHash);
    if (!keyHash || !identity) {
      const detail = key ? 'This key is unknown or revoked.' : 'This sign-in link was used already, or has expired.';
      throw new Problem(401, 'unauthorized', detail);
    }
    await this.endSession(headers);
    const { token } = await this.passes.issue('session', keyHash);
    return new RawReply(201, cookieHeaders(headers, token, PASS_SECONDS.session), await this.view(identity));
  }

  @Route('GET', '/v1/session', {
    summary: 'Who am I: the key, its role and its store',
    access: 'any',
    returns: Session,
  })
  async whoAmI({ identity }: Call): Promise<RawReply> {
    return new RawReply(200, NO_STORE, await this.view(identity));
  }

  @Route('DELETE', '/v1/session', {
    summary: 'Sign out',
    access: 'public',
    isKeyless: true,
    headers: FROM_OWN_PAGE,
    status: 204,
  })
  async signOut({ headers }: Call): Promise<RawReply> {
    requireOwnPage(headers);
    await this.endSession(headers);
    return new RawReply(204, cookieHeaders(headers, '', 0));
  }

  @Route('POST', '/v1/sign-in-links', {
    summary: 'Make a link that signs a browser in with your key, once',
    access: 'any',
    isKeyless: true,
    status: 201,
    returns: SignInLink,
  })
  async makeLink({ headers }: Call): Promise<RawReply> {
    const key = bearerKeyOf(headers);
    // Otherwise a session could renew itself for ever.
    if (!key) throw new Problem(403, 'forbidden', 'A sign-in link takes a key; a session cannot make one.');
    const { token, expiresAt } = await this.passes.issue('link', this.keyring.hash('api key', key));
    return new RawReply(201, NO_STORE, { path: `/sign-in#${token}`, expiresAt });
  }

  private async endSession(headers: IncomingHttpHeaders): Promise<void> {
    const token = sessionTokenOf(headers);
    if (token && (await this.passes.redeem('session', token))) this.bus.broadcast(IdentitiesChanged, null);
  }

  private async view(identity: Identity): Promise<Session> {
    const key = await this.database.manager.findOneBy(KeyRow, { id: identity.keyId });
    return sessionView(identity, key?.state.name ?? 'Admin key', this.settings.isSandboxOn);
  }
}

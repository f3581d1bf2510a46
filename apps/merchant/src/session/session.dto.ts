import { ROLES, type Identity } from '@holdfast/contracts';
import { Choice, Choices, Currency, Flag, Nested, STORE_ACCESS, Text, Time } from '@holdfast/http-api';

export class SignIn {
  @Text({ max: 500, optional: true, description: "The admin key or a store's key." }) key?: string;
  @Text({ max: 500, optional: true, description: 'Instead of a key: what follows the # of a sign-in link.' })
  linkToken?: string;
}

export class SignInLink {
  @Text({ description: "Goes after the edge's address. Browsers do not send what follows the #." }) path!: string;
  @Time() expiresAt!: string;
}

class SessionStore {
  @Text() id!: string;
  @Text() name!: string;
  @Currency() currency!: string;
  @Text() timeZone!: string;
}

export class Session {
  @Text() keyId!: string;
  @Text() keyName!: string;
  @Choice([...ROLES, 'admin']) role!: Identity['role'];
  @Nested(() => SessionStore, { optional: true }) store?: SessionStore;
  @Choices(Object.keys(STORE_ACCESS), { description: 'What the role may do for a store.' }) may!: string[];
  @Flag() sandbox!: boolean;
}

export function sessionView({ keyId, role, store }: Identity, keyName: string, sandbox: boolean): Session {
  const may = Object.entries<readonly string[]>(STORE_ACCESS)
    .filter(([, roles]) => role === 'admin' || roles.includes(role))
    .map(([access]) => access);
  return {
    keyId,
    keyName,
    role,
    store: store && { id: store.id, name: store.name, currency: store.currency, timeZone: store.timeZone },
    may,
    sandbox,
  };
}

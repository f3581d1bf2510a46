import { ROLES, type Role } from '@holdfast/contracts';
import { Choice, Text, Time } from '@holdfast/http-api';
import type { KeyState } from './key.rules';

export class IssueKey {
  @Choice(ROLES) role!: Role;
  @Text({ max: 200, optional: true, description: 'Who or what holds it. Shown beside each change that it makes.' })
  name?: string;
}

export class ApiKey {
  @Text() id!: string;
  @Text() storeId!: string;
  @Choice(ROLES) role!: Role;
  @Text() name!: string;
  @Text() last4!: string;
  @Time() createdAt!: string;
  @Text({ optional: true }) createdBy?: string;
  @Time({ optional: true }) revokedAt?: string;
  @Text({ optional: true }) revokedBy?: string;
}

export class NewApiKey extends ApiKey {
  @Text({ description: 'Only this reply shows it.' }) apiKey!: string;
}

export function keyView({
  id,
  storeId,
  role,
  name,
  last4,
  createdAt,
  createdBy,
  revokedAt,
  revokedBy,
}: KeyState): ApiKey {
  return { id, storeId, role, name, last4, createdAt, createdBy, revokedAt, revokedBy };
}

import { WEBHOOK_TYPES, type WebhookType } from '@holdfast/contracts';
import { Choices, Field, Flag, Integer, isStorableText, Text, Time, type FieldOptions } from '@holdfast/http-api';
import type { Endpoint } from './endpoint.rules';

const MAX_URL_CHARACTERS = 2000;

function isWebhookUrl(value: unknown): boolean {
  if (
    !isStorableText(value) ||
    value.length > MAX_URL_CHARACTERS ||
    !/^https?:\/\/\S+$/i.test(value) ||
    !URL.canParse(value)
  )
    return false;
  const { username, password } = new URL(value);
  return !username && !password;
}

function WebhookUrl(options?: FieldOptions): PropertyDecorator {
  return Field(
    {
      schema: { type: String, format: 'uri', maxLength: MAX_URL_CHARACTERS, example: 'https://example.com/webhooks' },
      mustBe: `an http or https URL of at most ${MAX_URL_CHARACTERS} characters, without spaces, user name or password`,
      isValid: isWebhookUrl,
    },
    options,
  );
}

class EndpointOptions {
  @Choices(WEBHOOK_TYPES, {
    min: 1,
    optional: true,
    nullable: true,
    description: 'Null, the default, takes every type.',
  })
  events?: WebhookType[] | null;
  @Text({ max: 200, optional: true, nullable: true }) description?: string | null;
}

export class CreateWebhookEndpoint extends EndpointOptions {
  @WebhookUrl() url!: string;
}

export class UpdateWebhookEndpoint extends EndpointOptions {
  @WebhookUrl({ optional: true }) url?: string;
  @Flag({ optional: true, description: 'Nothing is queued for an endpoint while it is disabled.' }) enabled?: boolean;
}

export class RotateWebhookSecret {
  @Integer({ max: 7 * 86_400, optional: true, description: 'How long the old secret also signs. A day by default.' })
  overlapSeconds?: number;
}

export class WebhookEndpoint {
  @Text() id!: string;
  @WebhookUrl() url!: string;
  @Choices(WEBHOOK_TYPES, { nullable: true }) events!: readonly WebhookType[] | null;
  @Text({ nullable: true }) description!: string | null;
  @Flag() enabled!: boolean;
  @Time({ optional: true }) previousSecretExpiresAt?: string;
  @Time() createdAt!: string;
  @Text({ nullable: true }) createdBy!: string | null;
  @Time({ optional: true }) updatedAt?: string;
  @Text({ optional: true, nullable: true, description: 'Null if it was disabled by answering 410.' }) updatedBy?:
    string | null;
}

export class WebhookEndpointWithSecret extends WebhookEndpoint {
  @Text({ description: 'Verifies its deliveries. Only this reply shows it.' }) secret!: string;
}

export function endpointView(endpoint: Endpoint): WebhookEndpoint {
  const { id, url, events, description, enabled, previous, createdAt, createdBy, updatedAt, updatedBy } = endpoint;
  const previousSecretExpiresAt = previous?.expiresAt;
  return { id, url, events, description, enabled, previousSecretExpiresAt, createdAt, createdBy, updatedAt, updatedBy };
}

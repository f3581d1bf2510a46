import { isRefusal, refuse, type Command, type Need, type Refusal, type Streams } from '@holdfast/rules';
import { IDEMPOTENCY, type Batch, type IdempotencyRecord } from './batch';
import type { Origin } from './envelope';
import type { Work } from './work';

/** 202 means not finished. */
export interface Reply {
  readonly status: number;
  readonly body?: object;
  /** With 202: there is no point in waiting, so answer at once, and on repeats too. */
  readonly isImmediate?: boolean;
}

/** A command under an idempotency key. */
export interface KeyedRequest {
  /** The key, hashed with its store. */
  readonly recordId: string;
  readonly fingerprint: string;
  /** The stream whose changes may finish the request. */
  readonly resourceId: string;
  readonly sealed: string | null;
  readonly origin: Origin;
  readonly command: Command;
  /** A repeat passes the first request's resource. */
  reply(streams: Streams, resourceId: string): Reply | Refusal;
}

export interface Answer {
  readonly status: number;
  readonly body: string | null;
  readonly sealed: string | null;
  readonly resourceId: string;
  readonly isReplay: boolean;
  /** Not finished, and worth waiting for. */
  readonly isPending: boolean;
}

const STORED_STATUSES = new Set([200, 201, 204, 402]);

export class RequestWork implements Work<Answer | Refusal> {
  readonly size = 1;
  readonly traceparents: readonly string[];
  readonly isImpatient = true;
  /** The record that this request made, once a commit may hold it. */
  private own: IdempotencyRecord | undefined;
  /** The last answer that is known to be committed. */
  latest: Answer | undefined;

  constructor(readonly request: KeyedRequest) {
    this.traceparents = [request.origin.traceparent];
  }

  needs(): Need[] {
    const record = { aggregate: IDEMPOTENCY, column: 'id', value: this.request.recordId };
    return this.latest ? [record] : [{ ...record, isClaim: true }, ...(this.request.command.needs ?? [])];
  }

  apply(batch: Batch): Answer | Refusal {
    const { recordId, fingerprint, resourceId, sealed, origin, command } = this.request;
    const record = this.recordIn(batch) ?? batch.record<IdempotencyRecord>(IDEMPOTENCY, recordId);
    if (!record) {
      const refusal = batch.execute(command, origin);
      if (refusal) return refusal;
      this.own = {
        id: recordId,
        fingerprint,
        resource_id: resourceId,
        created_at: batch.time,
        status: null,
        body: null,
        sealed,
      };
      batch.newRecords.set(recordId, this.own);
      return this.answer(batch, this.own, false);
    }
    if (record.fingerprint !== fingerprint) {
      return refuse(
        'unprocessable',
        'idempotency_key_reused',
        'This Idempotency-Key was used for a different request.',
      );
    }
    // A commit whose answer was lost leaves this request's own record behind.
    const isOwn =
      record.resource_id === resourceId &&
      this.own !== undefined &&
      Date.parse(record.created_at) === Date.parse(this.own.created_at);
    const answer = this.answer(batch, record, !isOwn);
    if (isOwn || isRefusal(answer) || !answer.isPending) return answer;
    return refuse('conflict', 'request_in_progress', 'A request with this Idempotency-Key is still running.', {
      retryAfterSeconds: 1,
    });
  }

  /** For a waiting request whose resource the batch has changed: a final reply is stored by that same commit. */
  resume(batch: Batch): Answer | Refusal {
    return batch.isRetry ? this.apply(batch) : this.answer(batch, this.recordIn(batch) ?? this.own!, false);
  }

  private recordIn(batch: Batch): IdempotencyRecord | undefined {
    return batch.newRecords.get(this.request.recordId) ?? batch.finishedRecords.get(this.request.recordId);
  }

  private answer(batch: Batch, record: IdempotencyRecord, isReplay: boolean): Answer | Refusal {
    const { id, sealed, resource_id: resourceId } = record;
    if (record.status !== null)
      return { status: record.status, body: record.body, sealed, resourceId, isReplay, isPending: false };

    const reply = this.request.reply(batch.workspace.streamsOf(this.request.origin.storeId), resourceId);
    if (isRefusal(reply)) return reply;
    const { status } = reply;
    const body = reply.body ? JSON.stringify(reply.body) : null;
    const isStored = STORED_STATUSES.has(status);
    if (isStored)
      (batch.newRecords.has(id) ? batch.newRecords : batch.finishedRecords).set(id, { ...record, status, body });
    return {
      status,
      body,
      sealed,
      resourceId,
      isReplay: isReplay && isStored,
      isPending: status === 202 && !reply.isImmediate,
    };
  }
}

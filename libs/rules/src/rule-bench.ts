import type { Append, DomainEvent } from './aggregate';
import { isRefusal, type Command, type Effect, type MessageType, type Refusal, type Streams } from './decision';
import { Workspace } from './workspace';

export interface Verdict {
  readonly refusal?: Refusal;
  readonly effects: readonly Effect[];
  readonly events: readonly DomainEvent[];
  sent<Data>(message: MessageType<Data>): Data[];
}

/** Runs rules in memory, for tests written as: given events, when a command, then effects. */
export class RuleBench {
  nowMs = Date.UTC(2027, 0, 1);
  readonly streams: Streams;
  private readonly workspace = new Workspace({ lookUp: () => null });

  constructor(private readonly storeId: string | null = 'sto_test') {
    this.streams = this.workspace.streamsOf(storeId);
  }

  given(...appends: Append[]): this {
    const time = new Date(this.nowMs).toISOString();
    this.workspace.append(appends, { storeId: this.storeId, correlationId: 'test', actor: null, time });
    return this;
  }

  when(command: Command): Verdict {
    const decision = command.decide(this.streams, this.nowMs);
    const effects = isRefusal(decision) ? [] : decision;
    const appends = effects.filter((effect) => effect.kind === 'append');
    this.given(...appends);
    return {
      refusal: isRefusal(decision) ? decision : undefined,
      effects,
      events: appends.map(({ event }) => event),
      sent: <Data>(message: MessageType<Data>) =>
        effects.flatMap((effect) =>
          effect.kind === 'send' && effect.message === message ? [effect.data as Data] : [],
        ),
    };
  }
}

import type { RecordedEvent } from '@holdfast/contracts';
import { formatDuration, inWords } from '../shell/format';
import { narrate } from './narration';

/** A longer gap is a wait worth pointing out. */
const LONG_GAP_MS = 1000;

export function Steps({ events, currency }: { events: readonly RecordedEvent[]; currency: string }) {
  const timeAt = (index: number) => Date.parse(events[Math.max(0, index)]!.time);
  return (
    <ol className="steps">
      {events.map((event, index) => {
        const { service, type, streamId, version, time } = event;
        const gapMs = timeAt(index) - timeAt(index - 1);
        return (
          <li key={`${service} ${streamId} ${version}`} data-service={service}>
            {gapMs >= LONG_GAP_MS && <p className="gap">{formatDuration(gapMs)} later</p>}
            <div className="step">
              <time dateTime={time} title={time}>
                +{formatDuration(timeAt(index) - timeAt(0))}
              </time>
              <span className="service">{inWords(service)}</span>
              <div>
                <p>{narrate(event, currency)}</p>
                <details>
                  <summary>
                    <code>{type}</code>, from <code>{event.cause}</code>
                  </summary>
                  <pre>{JSON.stringify(event, null, 2)}</pre>
                </details>
              </div>
            </div>
          </li>
        );
      })}
    </ol>
  );
}

import type { DemoState, ScenarioOffer, ScenarioRun } from '@holdfast/contracts';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { fetchJson } from '../shell/api';
import { inspectorPath } from '../shell/paths';
import { messageOf } from '../shell/states';
import { DEMO_KEY } from './use-demo';

const OUTCOMES = {
  running: ['warn', 'Running…'],
  passed: ['good', 'Every promise kept'],
  failed: ['bad', 'Not as promised'],
} as const;

function Story({ run: { lines, status } }: { run: ScenarioRun }) {
  const [tone, outcome] = OUTCOMES[status];
  return (
    <div className="story" role="log">
      <ol className="checks">
        {lines.map(({ text, holds, checkout }, index) => (
          <li key={index} className={holds === undefined ? '' : holds ? 'holds' : 'fails'}>
            {text} {checkout && <Link href={inspectorPath(checkout.storeId, checkout.id)}>Inspect</Link>}
          </li>
        ))}
      </ol>
      <span className={`badge ${tone}`}>{outcome}</span>
    </div>
  );
}

function Scenario({ offer: { name, title, watch, points }, latest }: { offer: ScenarioOffer; latest?: ScenarioRun }) {
  const queryClient = useQueryClient();
  const item = useRef<HTMLLIElement>(null);
  const [point, setPoint] = useState(points?.[0]);
  const start = useMutation({
    mutationFn: () => fetchJson<DemoState>('POST', `/v1/demo/scenarios/${name}`, { point }),
    onSuccess: (state) => queryClient.setQueryData(DEMO_KEY, state),
  });
  const isBusy = start.isPending || latest?.status === 'running';
  const run = latest?.name === name ? latest : undefined;
  const linesTold = start.isSuccess && run?.lines.length;
  useEffect(() => void (linesTold && item.current?.scrollIntoView({ block: 'nearest' })), [linesTold]);

  return (
    <li ref={item} className={run ? 'scenario chosen' : 'scenario'}>
      <h3>{title}</h3>
      {/* Not `disabled`, which would throw the keyboard's focus away. */}
      <button
        className="button small"
        aria-label={`Run: ${title}`}
        aria-disabled={isBusy}
        onClick={() => isBusy || start.mutate()}
      >
        Run
      </button>
      <p className="muted">{watch}</p>
      {points && (
        <select aria-label="Crash point" value={point} onChange={({ target }) => setPoint(target.value)}>
          {points.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
      {start.isError && (
        <p className="notice" role="alert">
          {messageOf(start.error)}
        </p>
      )}
      {run && <Story run={run} />}
    </li>
  );
}

export function Scenarios({ demo: { scenarios, run } }: { demo: DemoState }) {
  return (
    <ul className="scenarios">
      {scenarios.map((offer) => (
        <Scenario key={offer.name} offer={offer} latest={run} />
      ))}
    </ul>
  );
}

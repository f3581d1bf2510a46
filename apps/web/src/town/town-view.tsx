import { SHOPS, type DemoState, type RecordedEvent } from '@holdfast/contracts';
import { useEffect, useRef, useState } from 'react';
import { clientFor } from '../shell/api';
import { inWords } from '../shell/format';
import { useLive } from '../shell/live';
import { Failed } from '../shell/states';
import { SERVICES } from './map';
import { Scene } from './scene/scene';
import { Stage } from './scene/stage';
import { Signposts } from './signposts';
import type { Conditions } from './use-conditions';

/** By then a restarted service is publishing again. */
const CATCH_UP_MS = 1000;

function useScene() {
  const host = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<Scene>();
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    const opening = Stage.open(host.current!);
    opening.then((stage) => setScene(new Scene(stage))).catch(setError);
    return () => void opening.then((stage) => stage.close()).catch(() => undefined);
  }, []);
  return { host, scene, error };
}

/** Gives the payments under way the events that the stream has missed, such as those around a crash. */
function catchUp({ errands }: Scene): void {
  for (const [id, errand] of errands) {
    if (!id.startsWith('chk_')) continue;
    clientFor(errand.storeId)
      .get('/v1/checkouts/{id}/timeline', { path: { id } })
      .then(({ data }) => errand.fillIn(data as RecordedEvent[]))
      .catch(() => undefined);
  }
}

export function TownView({ conditions, shops }: { conditions: Conditions; shops?: DemoState['shops'] }) {
  const { down, isStormy, letters } = conditions;
  const { host, scene, error } = useScene();
  const [skipped, setSkipped] = useState(0);
  const unshown = useRef(0);

  useLive((message) => {
    if (!scene) return;
    if (message.kind === 'event') {
      const shop = SHOPS.find((name) => shops?.[name] === message.event.storeId) ?? 'stall';
      if (!scene.show(message.event, shop)) unshown.current++;
    }
    if (message.kind === 'skipped') unshown.current += message.count;
    if (message.kind === 'reset') setTimeout(catchUp, CATCH_UP_MS, scene);
    if (message.kind === 'heartbeat') {
      void scene.scenery.puff(message.service);
      setSkipped(unshown.current);
    }
  });
  useEffect(() => SERVICES.forEach((service) => scene?.scenery.light(service, !down.includes(service))), [scene, down]);
  useEffect(() => scene?.scenery.showStorm(isStormy), [scene, isStormy]);
  useEffect(() => scene?.scenery.fillMailbag(letters), [scene, letters]);

  return (
    <div className="town-view">
      <div
        ref={host}
        role="img"
        aria-label="The town: each payment is an envelope that travels between the services."
      />
      {error ? <Failed error={error} /> : <Signposts shops={shops} />}
      <div className="conditions" role="status" aria-label="Conditions">
        {down.map((service) => (
          <span key={service} className="badge bad">
            The {inWords(service)} service is down
          </span>
        ))}
        {isStormy && <span className="badge warn">Breaker open</span>}
        {letters > 0 && <span className="badge warn">{letters} in the mailbag</span>}
        {skipped > 0 && (
          <span className="badge" aria-hidden>
            {skipped.toLocaleString()} events not drawn
          </span>
        )}
      </div>
    </div>
  );
}

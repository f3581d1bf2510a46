import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { SESSION_KEY } from './api';
import { openEventStream } from './live';
import { onDemand } from './on-demand';
import { findSession, hasTown, SessionContext, type Session } from './session';
import { SignIn } from './sign-in';
import { Boundary, Empty, Failed, Loading } from './states';
import { TopBar } from './top-bar';

const Office = onDemand('office', async () => (await import('../office/office')).Office);
const Town = onDemand('town', async () => (await import('../town/town')).Town);
const Inspector = onDemand('inspector', async () => (await import('../inspector/inspector')).Inspector);

function Pages({ session }: { session: Session }) {
  const [path] = useLocation();
  useEffect(openEventStream, []);
  return (
    <SessionContext value={session}>
      <a className="button skip-link" href="#content">
        Skip to content
      </a>
      <TopBar />
      <main id="content" tabIndex={-1}>
        <Boundary key={path.split('/')[1]}>
          <Switch>
            <Route path="/">{hasTown(session) ? <Town /> : <Redirect to="/office" replace />}</Route>
            <Route path="/office/*?">
              <Office />
            </Route>
            <Route path="/inspect/:storeId/:id">
              {({ storeId, id }) => <Inspector key={id} storeId={storeId} id={id} />}
            </Route>
            <Empty title="There is no such page" />
          </Switch>
        </Boundary>
      </main>
    </SessionContext>
  );
}

export function App() {
  const [path] = useLocation();
  const { data: session, error, refetch } = useQuery({ queryKey: SESSION_KEY, queryFn: findSession });
  if (session === undefined) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  if (!session || path === '/sign-in') return <SignIn isSignedIn={session !== null} />;
  return <Pages key={session.keyId} session={session} />;
}

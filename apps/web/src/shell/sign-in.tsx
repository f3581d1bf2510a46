import type { Schemas } from '@holdfast/client';
import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useLocation } from 'wouter';
import anchor from './anchor.svg';
import { holdfast } from './api';
import { changeSession } from './session';
import { Loading, messageOf } from './states';
import { useTitle } from './use-title';

/** Shown in place of any page, so that a link leads to its page once its reader has signed in. */
export function SignIn({ isSignedIn }: { isSignedIn: boolean }) {
  const [path, navigate] = useLocation();
  const leave = () => path === '/sign-in' && navigate('/', { replace: true });
  const signIn = useMutation({
    mutationFn: (body: Schemas['SignIn']) => holdfast.post('/v1/sessions', { body }),
    onSuccess(session) {
      changeSession(session);
      leave();
    },
    // A link that is opened a second time, in the browser that it signed in.
    onError: (_error, { linkToken }) => isSignedIn && linkToken && leave(),
  });
  const { mutate } = signIn;
  useTitle('Sign in');

  useEffect(() => {
    function followLink(): void {
      const linkToken = location.pathname === '/sign-in' && location.hash.slice(1);
      if (!linkToken) return;
      history.replaceState(null, '', '/sign-in');
      mutate({ linkToken });
    }
    followLink();
    addEventListener('hashchange', followLink);
    return () => removeEventListener('hashchange', followLink);
  }, [mutate]);

  if (signIn.isPending && signIn.variables.linkToken) return <Loading>Signing in…</Loading>;
  return (
    <main className="sign-in">
      <form
        className="panel"
        onSubmit={(event) => {
          event.preventDefault();
          mutate({ key: new FormData(event.currentTarget).get('key') as string });
        }}
      >
        <h1 className="brand">
          <img src={anchor} width={32} height={32} alt="" /> Sign in to Holdfast
        </h1>
        {signIn.isError && (
          <p className="notice" role="alert">
            {messageOf(signIn.error)}
          </p>
        )}
        <label>
          API key
          <input name="key" type="password" autoComplete="current-password" required autoFocus />
        </label>
        <button className="button primary" disabled={signIn.isPending}>
          Sign in
        </button>
        <p className="muted">
          Use your store’s key, or the admin key. On your own machine, that is <code>adminKey</code> in{' '}
          <code>.holdfast/holdfast.json</code>. The browser keeps a session cookie, and not the key.
        </p>
      </form>
    </main>
  );
}

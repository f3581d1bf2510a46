import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { Link, useLocation } from 'wouter';
import anchor from './anchor.svg';
import { holdfast } from './api';
import { useLiveStatus } from './live';
import { changeSession, hasTown, useSession } from './session';

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest('input, select, textarea, dialog') !== null;
}

export function TopBar() {
  const session = useSession();
  const status = useLiveStatus();
  const [path, navigate] = useLocation();
  const isInOffice = path.startsWith('/office');
  const signOut = useMutation({
    mutationFn: () => holdfast.delete('/v1/session'),
    onSuccess: () => changeSession(null),
  });

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (event.key?.toLowerCase() !== 'c' || !isPlain || isTyping(event)) return;
    if (!isInOffice) navigate('/office');
    else if (hasTown(session)) navigate('/');
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);

  return (
    <header className="top-bar">
      <Link href="/" className="brand" aria-label="Holdfast">
        <img src={anchor} width={32} height={32} alt="" />
        <span>Holdfast</span>
      </Link>
      <nav aria-label="Main">
        {hasTown(session) && (
          <Link href="/" aria-current={path === '/' ? 'page' : undefined}>
            Town
          </Link>
        )}
        <Link href="/office" aria-current={isInOffice ? 'page' : undefined} aria-keyshortcuts="C">
          Back office <kbd aria-hidden>C</kbd>
        </Link>
        <a className="api-link" href="/docs">
          API
        </a>
      </nav>
      <span className={`live-status ${status}`}>{status === 'live' ? 'Live' : 'Connecting…'}</span>
      <span className="who">{session.store ? `${session.keyName} (${session.role})` : session.keyName}</span>
      <button onClick={() => signOut.mutate()}>{signOut.isError ? 'Still signed in: try again' : 'Sign out'}</button>
    </header>
  );
}

import { useEffect, useId, useRef, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useTitle } from '../../shell/use-title';
import { Status } from './values';

interface PageProps {
  title: string;
  status?: string;
  about?: ReactNode;
  back?: [label: string, href: string];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, status, about, back, actions, children }: PageProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useTitle(title);
  useEffect(() => {
    // The link that led here has gone, and took the keyboard's place with it.
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <>
      <header className="page-head">
        <div>
          {back && (
            <Link className="back" href={back[1]}>
              <span aria-hidden>‹ </span>
              {back[0]}
            </Link>
          )}
          <div className="page-title">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {status && <Status of={status} />}
          </div>
          {about && <p className="muted">{about}</p>}
        </div>
        <div className="actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Named values; absent ones are left out. `figures` shows them large, for the few numbers that matter most. */
export function Facts({ of, kind = 'facts' }: { of: Record<string, ReactNode>; kind?: 'facts' | 'figures' }) {
  return (
    <dl className={`panel ${kind}`}>
      {Object.entries(of).map(
        ([name, value]) =>
          Boolean(value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

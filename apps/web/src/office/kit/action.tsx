import { HoldfastError, newIdempotencyKey } from '@holdfast/client';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../shell/states';
import { Entries } from './fields';
import { useMay } from './scope';

interface FormProps<Result> {
  name: string;
  /** The heading and the confirming button, where they differ from the name. */
  title?: string;
  confirm?: string;
  look?: 'primary' | 'danger';
  children?: ReactNode;
  /** `once` holds the idempotency key, which stays the same for as long as the dialog is open. */
  run(entries: Entries, once: { idempotencyKey: string }): Promise<Result>;
  /** Makes the form's first submission a trial, whose result is shown before anything is confirmed. */
  preview?(entries: Entries): Promise<ReactNode>;
  /** Without it the dialog closes by itself. */
  outcome?(result: Result): ReactNode;
}

interface ActionProps<Result> extends FormProps<Result> {
  needs: Parameters<typeof useMay>[0];
  /** Hides the button only, so that an open dialog outlives the change that it makes. */
  when?: boolean;
  isSmall?: boolean;
}

function explain(error: unknown): string {
  if (!(error instanceof HoldfastError)) return messageOf(error);
  if (error.code === 'idempotency_key_reused')
    return 'Your earlier attempt went through. Close this to see its result.';
  if (error.status === 0 || error.status >= 500 || error.code === 'request_in_progress')
    return 'No final answer came, so it may or may not have happened. Trying again from here is safe: it will not happen twice.';
  return error.problem.detail;
}

function fieldAskedFor({ problem }: HoldfastError): string | undefined {
  return 'hint' in problem && typeof problem.hint === 'string' ? problem.hint : problem.errors?.[0]?.field;
}

function ActionDialog<Result>({
  name,
  title = name,
  confirm = name,
  look,
  children,
  preview,
  run,
  outcome,
  onClose,
}: FormProps<Result> & { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const queryClient = useQueryClient();
  const [idempotencyKey] = useState(newIdempotencyKey);
  const close = () => dialog.current?.close();
  const action = useMutation({
    mutationFn: (entries: Entries) => run(entries, { idempotencyKey }),
    onSuccess: () => outcome ?? close(),
    onSettled: () => void queryClient.invalidateQueries({ queryKey: ['office'] }),
    // A result may hold a code or a key.
    gcTime: 0,
  });
  const trial = useMutation({ mutationFn: (entries: Entries) => preview!(entries) });
  const isTrial = preview !== undefined && !trial.isSuccess;
  const step = isTrial ? trial : action;
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    // A refusal may ask for a field that is folded away.
    const field = step.error instanceof HoldfastError ? fieldAskedFor(step.error) : undefined;
    const input = field && dialog.current?.querySelector<HTMLElement>(`[name="${CSS.escape(field)}"]`);
    if (!input) return;
    input.closest('details')?.setAttribute('open', '');
    input.focus();
  }, [step.error]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      onCancel={(event) => action.isPending && event.preventDefault()}
    >
      <h2 id={titleId}>{title}</h2>
      {action.isSuccess && outcome ? (
        <div className="dialog-body" role="status">
          {outcome(action.data)}
          <footer>
            <button className="button primary" autoFocus onClick={close}>
              Done
            </button>
          </footer>
        </div>
      ) : (
        <form
          className="dialog-body"
          onChange={trial.reset}
          onSubmit={(event) => {
            event.preventDefault();
            if (!step.isPending) step.mutate(new Entries(event.currentTarget));
          }}
        >
          {children}
          {trial.data && <div role="status">{trial.data}</div>}
          {step.error && (
            <p className="notice" role="alert">
              {explain(step.error)}
            </p>
          )}
          <footer>
            <button type="button" className="button" disabled={action.isPending} onClick={close}>
              Close
            </button>
            <button className={`button ${look ?? 'primary'}`} aria-disabled={step.isPending}>
              {step.isPending ? 'Working…' : isTrial ? 'Check' : confirm}
            </button>
          </footer>
        </form>
      )}
    </dialog>
  );
}

/** A button that opens a form for one change. It is offered only to the roles that may make it. */
export function Action<Result>({ needs, when = true, isSmall, ...form }: ActionProps<Result>) {
  const [isOpen, setOpen] = useState(false);
  const may = useMay(needs);
  return (
    <>
      {may && when && (
        <button
          className={`button ${form.look ?? ''} ${isSmall ? 'small' : ''}`}
          aria-haspopup="dialog"
          onClick={() => setOpen(true)}
        >
          {form.name}
        </button>
      )}
      {isOpen && <ActionDialog {...form} onClose={() => setOpen(false)} />}
    </>
  );
}

// The one box for talking to a run. It stays where it is, with its text, while the run moves on.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { choicesFor, REPLIES } from '../../src/protocol/display/choices.ts';
import { replyKind } from '../../src/protocol/run/reply-kind.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import type { Step } from '../../src/protocol/run/step.ts';
import { send } from '../host.ts';
import { useTyped } from '../ui/typed.ts';

/** Long enough for a double click, and short enough to try again after an error. */
const SENDING_MS = 1500;

export function Reply({ report, steps }: { report: RunReport; steps: Step[] }): JSX.Element | null {
  const { pending, packages } = report;
  const [text, type] = useTyped('reply');
  const [to, address] = useState('');
  const [isSending, setSending] = useState(false);
  const [hasFocus, setFocus] = useState(false);
  const sent = useRef<string>(undefined);
  const kind = replyKind(report);

  // A follow-up's panel takes the place of the one in which the person was typing, so a letter finds the box by itself.
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const take = ({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
      if (target === document.body && /^\S$/u.test(key) && !(ctrlKey || metaKey || altKey))
        field.current?.focus({ preventScroll: true });
    };
    document.addEventListener('keydown', take);
    return () => document.removeEventListener('keydown', take);
  }, []);

  // It is cleared only once the run has the words.
  const said = steps.filter((step) => step.kind === 'you');
  useEffect(() => {
    if (sent.current !== undefined && text.startsWith(sent.current))
      type(text.slice(sent.current.length).trimStart());
    // They also go from the question before a decision, and may arrive while this page is hidden.
    else if (text.trim() && (said.at(-1)?.detail ?? said.at(-1)?.text)?.endsWith(text.trim())) type('');
    sent.current = undefined;
    setSending(false);
  }, [said.length]);
  // Nothing may open over a message that is half written.
  const isWriting = hasFocus && text.trim() !== '' && text !== sent.current;
  useLayoutEffect(() => send({ kind: 'writing', isWriting }), [isWriting]);
  // Approve and Deny ask about it first.
  useEffect(() => {
    if (kind === 'answer') send({ kind: 'act', action: 'keepDraft', target: { text } });
  }, [kind, text]);

  const box = kind === 'answer' ? pending && choicesFor(pending).reply : REPLIES[kind];
  if (!box || report.trial) return null;
  const isAddressed = packages.length > 0 && kind === 'steer';
  const submit = (): void => {
    if (text.trim() === '' || isSending) return;
    sent.current = text;
    setSending(true);
    setTimeout(() => setSending(false), SENDING_MS);
    if (kind === 'answer') send({ kind: 'act', action: 'answer', target: { id: pending?.id, text } });
    else
      send({
        kind: 'act',
        action: 'reply',
        target: { text, guidance: { package: (isAddressed && to) || undefined } },
      });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  return (
    <p class="row reply">
      <textarea
        ref={field}
        rows={1}
        aria-label={box.prompt}
        placeholder={box.prompt}
        value={text}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onKeyDown={onKeyDown}
        onFocus={() => setFocus(true)}
        onBlur={() => setFocus(false)}
      />
      {isAddressed && (
        <select aria-label="To" value={to} onChange={({ currentTarget }) => address(currentTarget.value)}>
          <option value="">To the architect</option>
          {packages.map(({ id }) => (
            <option key={id} value={id}>
              To {id}
            </option>
          ))}
        </select>
      )}
      <button type="button" disabled={text.trim() === '' || isSending} onClick={submit}>
        {box.label}
      </button>
    </p>
  );
}

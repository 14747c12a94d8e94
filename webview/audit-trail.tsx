// Everything that happened, down to each exact prompt and reply.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeEvent } from '../src/protocol/describe.ts';
import type { RunEvent } from '../src/protocol/events.ts';
import { listen, send } from './host.ts';

export function AuditTrail({ events }: { events: RunEvent[] }): JSX.Element {
  const [everything, showEverything] = useState(false);
  const shown = everything ? events : events.filter(({ type }) => type !== 'step.finished');
  return (
    <section>
      <h2>Audit trail</h2>
      <label class="quiet">
        <input type="checkbox" checked={everything} onChange={() => showEverything(!everything)} /> Include
        bookkeeping steps
      </label>
      <ol class="audit">
        {shown.map((event) => (
          <Row key={event.seq} event={event} />
        ))}
      </ol>
    </section>
  );
}

function Row({ event }: { event: RunEvent }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <time class="quiet">{new Date(event.at).toLocaleTimeString('sv')}</time> {describeEvent(event)}
        </summary>
        {open && blobsOf(event).map(([label, hash]) => <Blob key={label + hash} label={label} hash={hash} />)}
        {open && <pre>{JSON.stringify(event, null, 2)}</pre>}
      </details>
    </li>
  );
}

function blobsOf(event: RunEvent): [label: string, hash: string][] {
  if (event.type === 'call.finished' && event.reply) return [['Reply', event.reply]];
  if (event.type !== 'call.started') return [];
  const turns = event.messages.map(({ role, blob }): [string, string] => [
    role === 'user' ? 'Message' : 'Earlier reply',
    blob,
  ]);
  return [['System prompt', event.system], ...turns];
}

function Blob({ label, hash }: { label: string; hash: string }): JSX.Element {
  const [text, setText] = useState('Loading…');
  useEffect(() => {
    send({ kind: 'blob', hash });
    return listen((message) => message.kind === 'blob' && message.hash === hash && setText(message.text));
  }, [hash]);
  return (
    <>
      <h3>{label}</h3>
      <pre>{text}</pre>
    </>
  );
}

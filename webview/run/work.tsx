// What the seats have done, a line for each step, and what they are in the middle of.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { describeActivity, NOT_YET_CHECKED } from '../../src/protocol/display/describe.ts';
import { actorOf, stepsUnderWay } from '../../src/protocol/display/steps.ts';
import { proseOf } from '../../src/protocol/display/typed-prose.ts';
import type { Live } from '../../src/protocol/run/live.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import type { Step } from '../../src/protocol/run/step.ts';
import { count } from '../../src/protocol/text/words.ts';
import { listen, send } from '../host.ts';
import { Markdown } from '../ui/markdown.tsx';

const [BRIEF, PAGE] = [5, 60];
/** Within this many pixels of the end, the list follows new steps. */
const NEAR_END = 30;

let latest: Live[] = [];
listen((message) => {
  if (message.kind === 'live') latest = message.items;
});

function useLive(): Live[] {
  const [, tick] = useState(latest);
  useEffect(() => listen((message) => message.kind === 'live' && tick(message.items)), []);
  return latest;
}

export function Work({ report, steps }: { report: RunReport; steps: Step[] }): JSX.Element | null {
  const isWorking = report.status === 'running';
  const showing = useLive();
  const live = isWorking ? showing : [];
  const [shown, show] = useState(PAGE);
  const [isUnfolded, unfold] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (list.current && isAtEnd.current) list.current.scrollTop = list.current.scrollHeight;
  });
  if (steps.length === 0 && !isWorking) return null;

  const textOf = (key: string, kind: Live['kind']): string | undefined =>
    live.find((item) => item.key === key && item.kind === kind)?.text;
  const done = new Set(steps.slice(-PAGE).map(({ id }) => id));
  const rows = [...steps.slice(-shown), ...stepsUnderWay(live).filter(({ id }) => !done.has(id))];
  // Going by the report, since a call's text may outlast the call and would then stand beside its draft.
  const lead = report.active.find(({ key, role }) => role === 'lead' && textOf(key, 'reply'));
  const typed = proseOf((lead && textOf(lead.key, 'reply')) ?? '').trim();
  // It makes way for an answer.
  const isBrief =
    !isUnfolded && steps.length > BRIEF && (report.draft !== null || (!isWorking && report.check !== null));
  return (
    <section>
      <h2>
        Work <span class="quiet">{count(steps.length, 'step')}</span>{' '}
        {isBrief && (
          <button type="button" class="link quiet" onClick={() => unfold(true)}>
            Show more
          </button>
        )}
      </h2>
      <ol
        ref={list}
        class={`steps ${isBrief ? 'brief' : ''}`}
        aria-label="Steps"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
        }}
      >
        {steps.length > shown && (
          <li>
            <button type="button" class="link" onClick={() => show(shown + 5 * PAGE)}>
              Show earlier steps ({steps.length - shown})
            </button>
          </li>
        )}
        {rows.map((step) => (
          <Row
            key={step.id}
            step={step}
            output={step.state === 'running' ? textOf(step.id, 'output') : undefined}
          />
        ))}
        {report.active.map((call) => (
          <li key={call.key} class="running">
            <span class="line">
              {describeActivity(call)}…{' '}
              <span class="quiet">
                {textOf(call.key, 'reply') && count(textOf(call.key, 'reply')?.length ?? 0, 'character')}
              </span>
            </span>
          </li>
        ))}
      </ol>
      {typed && <Unchecked text={typed} />}
    </section>
  );
}

export function Unchecked({ text }: { text: string }): JSX.Element {
  return (
    <div class="unchecked">
      <strong class="status warning">{NOT_YET_CHECKED}</strong>
      <Markdown text={text} />
    </div>
  );
}

function Row({ step, output }: { step: Omit<Step, 'seq'>; output?: string }): JSX.Element {
  const { kind, state, text, path, command, outcome, detail } = step;
  const [isOpen, open] = useState(false);
  const line = (
    <>
      <span class="quiet">{actorOf(step)}</span> {text}{' '}
      {path && (
        <button
          type="button"
          class="link"
          onClick={() => send({ kind: 'act', action: 'openStaged', target: { path } })}
        >
          {path}
        </button>
      )}
      {command && <code class="command-line">{command}</code>} <span class="outcome">{outcome}</span>
    </>
  );
  return (
    <li class={`${kind} ${state}`}>
      {detail || (command && state !== 'running') ? (
        <details onToggle={({ currentTarget }) => open(currentTarget.open)}>
          <summary class="line">{line}</summary>
          {isOpen && (
            <pre>
              {[command && `$ ${command}`, detail ?? 'It printed nothing.'].filter(Boolean).join('\n')}
            </pre>
          )}
        </details>
      ) : (
        <span class="line">{line}</span>
      )}
      {output && <pre class="output">{output}</pre>}
    </li>
  );
}

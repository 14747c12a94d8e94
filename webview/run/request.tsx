// What the run waits for, and every way to settle it.
import type { JSX } from 'preact';
import { choicesFor } from '../../src/protocol/display/choices.ts';
import type { Pending } from '../../src/protocol/run/request.ts';
import { type Card, describeCard } from '../../src/protocol/work/command.ts';
import { Action } from '../ui/action.tsx';
import { Markdown } from '../ui/markdown.tsx';

export function Request({ pending }: { pending: Pending }): JSX.Element {
  const { buttons } = choicesFor(pending);
  return (
    <section class="card" aria-labelledby="request">
      <h2 id="request">Needs you: {pending.title}</h2>
      {pending.card && <CommandCard card={pending.card} />}
      {pending.detail && <Markdown text={pending.detail} />}
      {buttons.length > 0 && (
        <p class="row">
          {buttons.map(({ action, label, ...target }, index) => (
            <Action
              key={label}
              action={action}
              label={label}
              id={pending.id}
              primary={index === 0}
              {...target}
            />
          ))}
        </p>
      )}
      {pending.changeset && (
        <p class="row">
          <Action action="approveAndCommit" label="Approve and Commit" changeset={pending.changeset} />
          <Action action="leaveOut" label="Leave Out…" changeset={pending.changeset} />
          <Action action="showVersions" label="Versions…" />
        </p>
      )}
    </section>
  );
}

function CommandCard({ card }: { card: Card }): JSX.Element {
  const [command, ...facts] = describeCard(card);
  return (
    <>
      <pre>{command?.[1]}</pre>
      <dl>
        {facts.map(([label, text]) => (
          <div key={label} class={label === 'Reach' && card.sandbox === 'none' ? 'notice warning' : ''}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {card.script && <pre>{`${card.script.path}:\n${card.script.content}`}</pre>}
    </>
  );
}

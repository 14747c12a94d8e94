// The scoreboard: how each model has done in this project.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeFigure, MEASURES } from '../src/protocol/scores.ts';
import { useAnswer } from './host.ts';

export function Scores(): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>How each model has done</summary>
      {open && <Board />}
    </details>
  );
}

function Board(): JSX.Element {
  const scores = useAnswer({ kind: 'scores' }, (message) =>
    message.kind === 'scores' ? message.scores : undefined,
  );
  if (!scores?.length)
    return <p class="quiet">{scores ? 'No real model has worked in this project yet.' : 'Loading…'}</p>;
  return (
    <table>
      <thead>
        <tr>
          <th>Measure</th>
          {scores.map(({ model }) => (
            <th key={model}>{model}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((measure) => (
          <tr key={measure}>
            <th scope="row">{MEASURES[measure]}</th>
            {scores.map(({ model, figures }) => (
              <td key={model}>{describeFigure(measure, figures[measure])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

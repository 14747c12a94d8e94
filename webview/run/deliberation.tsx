// A council's takes side by side, and a contest's ballots.
import type { JSX } from 'preact';
import type { Contest } from '../../src/protocol/run/deliberation.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import { unique } from '../../src/protocol/text/words.ts';
import { Markdown } from '../ui/markdown.tsx';

export function Takes({ report: { takes, rounds, degraded } }: { report: RunReport }): JSX.Element {
  // What a lost member last said still went into the answer.
  const lost = unique(degraded.map(({ seat }) => seat))
    .filter((seat) => !takes.some((take) => take.seat === seat))
    .flatMap((seat) => {
      const said = rounds.flatMap(({ round, takes }) => takes.map((take) => ({ ...take, lostAfter: round })));
      return said.findLast((take) => take.seat === seat) ?? [];
    });
  return (
    <section>
      <h2>Takes</h2>
      <div class="takes">
        {[...takes.map((take) => ({ ...take, lostAfter: 0 })), ...lost].map(
          ({ seat, text, confidence, lostAfter }) => (
            <article key={seat} class="card">
              <h3>
                {seat}{' '}
                {confidence !== undefined && (
                  <span class="quiet">{Math.round(confidence * 100)}% sure, it says</span>
                )}
              </h3>
              {lostAfter > 0 && (
                <p class="notice warning">It dropped out after saying this in round {lostAfter}.</p>
              )}
              <Markdown text={text} />
            </article>
          ),
        )}
      </div>
    </section>
  );
}

export function Ballots({ contest: { entries, ballots, standing } }: { contest: Contest }): JSX.Element {
  const nameOf = (entry: number): string => {
    const seat = entries[entry]?.seat ?? '';
    return entries.filter((other) => other.seat === seat).length > 1 ? `${seat} #${entry + 1}` : seat;
  };
  return (
    <section>
      <h2>Ballots</h2>
      <p>
        Best first: <strong>{standing.map(nameOf).join(', ') || 'none passed its gates'}</strong>
      </p>
      {entries.map(
        ({ out }, entry) =>
          out && <p key={nameOf(entry)} class="notice warning">{`${nameOf(entry)} is out. ${out}`}</p>,
      )}
      {ballots.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Judge</th>
              <th>Saw, unnamed</th>
              <th>Ranked</th>
              <th>Why</th>
            </tr>
          </thead>
          <tbody>
            {ballots.map(({ judge, shown, ranking, reason }) => (
              <tr key={judge}>
                <th scope="row">{judge}</th>
                <td>{shown.map(nameOf).join(', ')}</td>
                <td>{ranking.map(nameOf).join(' > ')}</td>
                <td>{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

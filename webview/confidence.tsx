// How sure each seat said it was, round by round.
import type { JSX } from 'preact';
import { isWidelySpread, type Round } from '../src/protocol/deliberation.ts';
import { unique } from '../src/protocol/words.ts';

export function Confidence({ rounds }: { rounds: Round[] }): JSX.Element | null {
  const seats = unique(
    rounds.flatMap(({ takes }) =>
      takes.filter(({ confidence }) => confidence !== undefined).map(({ seat }) => seat),
    ),
  );
  if (seats.length === 0) return null;
  return (
    <section>
      <h2>Confidence</h2>
      <table>
        <thead>
          <tr>
            <th>Seat</th>
            {rounds.map(({ round }) => (
              <th key={round}>Round {round}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {seats.map((seat) => (
            <tr key={seat}>
              <th scope="row">{seat}</th>
              {rounds.map(({ round, takes }) => (
                <Cell key={round} confidence={takes.find((take) => take.seat === seat)?.confidence} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {isWidelySpread(rounds.at(-1)?.takes ?? []) && (
        <p class="notice warning">
          The seats differ widely, so treat the answer as less settled than it reads.
        </p>
      )}
    </section>
  );
}

function Cell({ confidence }: { confidence: number | undefined }): JSX.Element {
  if (confidence === undefined) return <td>–</td>;
  return (
    <td>
      {Math.round(confidence * 100)}%<div class="gauge" style={{ width: `${confidence * 100}%` }} />
    </td>
  );
}

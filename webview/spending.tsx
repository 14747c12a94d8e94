// What the whole project has spent, by day and seat.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeUsage } from '../src/protocol/usage.ts';
import { useAnswer } from './host.ts';

export function Spending(): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Spending by day and seat, and prices</summary>
      {open && <Tables />}
    </details>
  );
}

function Tables(): JSX.Element {
  const answer = useAnswer({ kind: 'spending' }, (message) =>
    message.kind === 'spending' ? message : undefined,
  );
  if (!answer) return <p class="quiet">Loading…</p>;
  return (
    <>
      <table>
        <caption>Spent</caption>
        <thead>
          <tr>
            <th>Day (UTC)</th>
            <th>Seat</th>
            <th>Tokens in, out</th>
            <th>Spent</th>
          </tr>
        </thead>
        <tbody>
          {answer.spending.map((row) => (
            <tr key={row.day + row.seat}>
              <td>{row.day}</td>
              <td>{row.seat}</td>
              <td>
                {row.input_tokens > 0
                  ? `${row.input_tokens.toLocaleString()}, ${row.output_tokens.toLocaleString()}`
                  : 'unknown'}
              </td>
              <td>{describeUsage(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <table>
        <caption>Prices, in US dollars for a million tokens</caption>
        <thead>
          <tr>
            <th>Seat</th>
            <th>Model</th>
            <th>In, out</th>
          </tr>
        </thead>
        <tbody>
          {answer.seats.map(({ id, model, price, billing }) => (
            <tr key={id}>
              <td>{id}</td>
              <td>{model}</td>
              <td>
                {price
                  ? `$${cents(price.input)}, $${cents(price.output)}`
                  : billing === 'subscription'
                    ? 'on your subscription'
                    : 'unknown'}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function cents(usd: number): string {
  return usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2);
}

// The share that each line-up solved, with its interval, against what a case cost.
import type { JSX } from 'preact';
import { percent } from '../../src/protocol/eval/describe.ts';
import type { Standing } from '../../src/protocol/eval/report.ts';
import { dollars } from '../../src/protocol/usage/usage.ts';

const [WIDTH, HEIGHT] = [520, 260];
const MARGIN = { left: 46, right: 16, top: 12, bottom: 42 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** Leaves room for the label of the dearest. */
const HEADROOM = 1.35;
const LINE = 14;
const LABEL_REACH = 110;

export function SolvedByCost({ standings }: { standings: Standing[] }): JSX.Element | null {
  if (standings.length === 0) return null;
  const isPriced = standings.every(({ usd }) => usd !== null) && standings.some(({ usd }) => usd);
  const costOf = ({ usd, calls, tried }: Standing): number => (isPriced ? (usd ?? 0) : calls) / tried;
  const steps = TICKS.length - 1;
  const most = steps * roundUp((Math.max(...standings.map(costOf)) * HEADROOM || 1) / steps);
  const x = (share: number): number => MARGIN.left + share * (WIDTH - MARGIN.left - MARGIN.right);
  const y = (share: number): number => MARGIN.top + (1 - share) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const unit = isPriced ? 'Cost of a case' : 'Calls for a case (not every cost is known)';

  const labels: { left: number; top: number }[] = [];
  const points = standings.map((standing) => {
    const [left, middle] = [x(costOf(standing) / most), y(standing.solved / standing.tried)];
    const step = middle > HEIGHT / 2 ? -LINE : LINE;
    let top = middle + (step > 0 ? 4 : -4);
    while (
      labels.some((other) => Math.abs(other.left - left) < LABEL_REACH && Math.abs(other.top - top) < LINE)
    )
      top += step;
    labels.push({ left, top });
    return { standing, left, middle, top };
  });
  return (
    <svg
      class="plot"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="Solved against cost. The table below has the figures."
    >
      {TICKS.map((tick) => (
        <g key={tick} class="axis">
          <line x1={x(0)} x2={x(1)} y1={y(tick)} y2={y(tick)} />
          <text x={x(0) - 6} y={y(tick) + 4} text-anchor="end">
            {percent(tick)}
          </text>
          <text x={x(tick)} y={y(0) + 16} text-anchor={tick === 1 ? 'end' : 'middle'}>
            {isPriced ? dollars(tick * most) : Number((tick * most).toFixed(2))}
          </text>
        </g>
      ))}
      <g class="axis">
        <text x={x(0.5)} y={HEIGHT - 6} text-anchor="middle">
          {unit}
        </text>
      </g>
      {points.map(({ standing: { id, lineup, interval }, left, middle, top }) => (
        <g key={id} class="point">
          <line x1={left} x2={left} y1={y(interval[0])} y2={y(interval[1])} />
          <circle cx={left} cy={middle} r={5} />
          <text x={left + 9} y={top}>
            {lineup}
          </text>
        </g>
      ))}
    </svg>
  );
}

/** To one significant digit. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}

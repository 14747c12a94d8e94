// What the benchmarks share: a row for the table that `npm run bench` prints, and ways to measure one.
import { appendFileSync } from 'node:fs';

interface Row {
  work: string;
  /** The figure, with its unit. */
  measured: string;
  /** What it is held against, measured in the same run. */
  floor?: string;
  target?: string;
  holds?: boolean;
}

export function row(result: Row) {
  if (process.env.BENCH_ROWS) appendFileSync(process.env.BENCH_ROWS, `${JSON.stringify(result)}\n`);
  else console.log(Object.values(result).join(' | '));
}

export const ms = (time: number) => `${Math.round(time).toLocaleString('en')} ms`;

/** A row whose target is a multiple of its floor. */
export function ratioRow(work: string, time: number, [name, floor]: [string, number], most: number) {
  row({
    work,
    measured: `${ms(time)}, ${(time / floor).toFixed(most < 1.1 ? 3 : 2)}×`,
    floor: `${name}: ${ms(floor)}`,
    target: `≤ ${most}×`,
    holds: time <= floor * most,
  });
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work: () => unknown) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of each measure. They take turns, so that a busy spell falls on all alike; the first turn warms up. */
export async function medians(turns: number, ...measures: (() => Promise<number>)[]) {
  const taken = measures.map(() => []);
  for (let turn = 0; turn <= turns; turn++)
    for (const [index, measure] of measures.entries()) taken[index].push(await measure());
  return taken.map((values) => median(values.slice(1)));
}

/** The longest that this process's event loop stood still during the work. */
export async function longestBlock(work: () => Promise<unknown>) {
  let [longest, last] = [0, performance.now()];
  const look = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(look, 1);
  await work().finally(() => clearInterval(timer));
  look();
  return longest;
}

export function blockRow(during: string, block: number) {
  row({ work: `Longest block: ${during}`, measured: ms(block), target: '≤ 50 ms', holds: block <= 50 });
}

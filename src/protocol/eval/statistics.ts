// What a small sample of solved and unsolved cases can say.

const Z_95 = 1.959964;
export const SIGNIFICANCE = 0.05;

/** Wilson's 95% interval, which stays honest at none and at all. */
export function interval(solved: number, tried: number): [number, number] {
  if (tried === 0) return [0, 1];
  const z2 = Z_95 ** 2;
  const middle = (solved + z2 / 2) / (tried + z2);
  const spread = (Z_95 * Math.sqrt((solved * (tried - solved)) / tried + z2 / 4)) / (tried + z2);
  return [solved === 0 ? 0 : middle - spread, solved === tried ? 1 : middle + spread];
}

/** McNemar's exact test, two-sided: the chance of so uneven a split of the cases that only one of two solved. */
export function pairedTest(onlyFirst: number, onlySecond: number): number {
  const differing = onlyFirst + onlySecond;
  // In logarithms, since 2 to the power of a thousand cases is past a double.
  let [logTerm, tail] = [-differing * Math.LN2, 0];
  for (let wins = 0; wins <= Math.min(onlyFirst, onlySecond); wins++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((differing - wins) / (wins + 1));
  }
  return Math.min(1, 2 * tail);
}

// What waits for what in a plan.
import { pathKey } from './paths.ts';
import type { Package } from './plan.ts';

/** The packages whose files `item` waits for directly, in the plan's order. */
export function inputsOf(item: Package, packages: readonly Package[]): Package[] {
  const required = new Set(item.requires.map(pathKey));
  return packages.filter(
    (other) =>
      item.after.includes(other.id) ||
      (other !== item && other.outputs.some((path) => required.has(pathKey(path)))),
  );
}

/** Everything that `item` waits for, directly or not, in the plan's order. */
export function ancestorsOf(item: Package, packages: readonly Package[]): Package[] {
  const found = new Set(inputsOf(item, packages));
  for (const ancestor of found) for (const input of inputsOf(ancestor, packages)) found.add(input);
  return packages.filter((other) => found.has(other));
}

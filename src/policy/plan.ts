// Whether a plan can be built. No author is called on one that cannot.
import { unique } from '../protocol/text/words.ts';
import { ancestorsOf } from '../protocol/work/package-order.ts';
import { checkPath, parentsOf, pathKey } from '../protocol/work/paths.ts';
import type { Package, Plan } from '../protocol/work/plan.ts';
import { authorsFor, type Team } from './roles.ts';

const MAX_PACKAGES = 100;

export type PlanCheck = { ok: true; plan: Plan } | { ok: false; reasons: string[] };

/** The plan with its paths normalised and every owner on the roster, or all that is wrong with it. */
export function checkPlan(written: Plan, team: Team): PlanCheck {
  if (written.packages.length > MAX_PACKAGES) {
    return {
      ok: false,
      reasons: [`It has ${written.packages.length} packages; the limit is ${MAX_PACKAGES}.`],
    };
  }
  const reasons: string[] = [];
  const normalise = (id: string, paths: string[]): string[] =>
    unique(
      paths.flatMap((path) => {
        const checked = checkPath(path);
        if (!checked.ok) reasons.push(`Package ${id}: ${checked.reason}.`);
        else if (/[/\\]$/.test(path)) reasons.push(`Package ${id}: "${path}" is a folder; name each file.`);
        return checked.ok ? [checked.path] : [];
      }),
    );
  const packages = written.packages.map((item) => ({
    ...item,
    outputs: normalise(item.id, item.outputs),
    requires: normalise(item.id, item.requires),
  }));

  reasons.push(...shapeFaults(packages), ...ownershipFaults(packages));
  if (reasons.length === 0) reasons.push(...cycleFaults(packages));
  return reasons.length > 0
    ? { ok: false, reasons }
    : { ok: true, plan: { packages: withLiveOwners(packages, team) } };
}

function shapeFaults(packages: Package[]): string[] {
  const ids = packages.map(({ id }) => id);
  return packages.flatMap(({ id, kind, outputs, after, contracts }, index) => [
    ...(ids.indexOf(id) < index ? [`Two packages have the id ${id}.`] : []),
    ...(kind === 'build' && outputs.length === 0
      ? [`Package ${id} has no outputs; name its files, or make it "research".`]
      : []),
    ...(kind === 'research' && outputs.length > 0
      ? [`Package ${id} is research, so it can have no outputs.`]
      : []),
    ...[...after, ...contracts]
      .filter((other) => !ids.includes(other))
      .map((other) => `Package ${id} names the unknown package ${other}.`),
  ]);
}

function ownershipFaults(packages: Package[]): string[] {
  const owners = new Map<string, string>();
  const faults: string[] = [];
  const outputs = packages.flatMap(({ id, outputs }) => outputs.map((path) => ({ id, path })));
  for (const { id, path } of outputs) {
    const owner = owners.get(pathKey(path));
    if (owner)
      faults.push(`${path} is an output of both ${owner} and ${id}; a file has one owner and one spelling.`);
    owners.set(pathKey(path), id);
  }
  for (const { path } of outputs) {
    const folder = parentsOf(path).find((parent) => owners.has(pathKey(parent)));
    if (folder) faults.push(`${folder} is named as a file, and as the folder of ${path}.`);
  }
  return faults;
}

function cycleFaults(packages: Package[]): string[] {
  const circular = packages.filter((item) => ancestorsOf(item, packages).includes(item)).map(({ id }) => id);
  if (circular.length === 0) return [];
  return [
    `These packages wait for each other in a cycle, through "after" or "requires": ${circular.join(', ')}. Use "contracts" where an interface is enough.`,
  ];
}

function withLiveOwners(packages: Package[], team: Team): Package[] {
  const standIns = authorsFor(team).slice(0, Math.max(1, team.roster.length - 1));
  let reassigned = 0;
  return packages.map((item) => {
    const named =
      team.roster.find(({ id }) => id === item.owner) ??
      team.roster.find(({ id }) => pathKey(id) === pathKey(item.owner));
    return { ...item, owner: named?.id ?? standIns[reassigned++ % standIns.length] ?? item.owner };
  });
}

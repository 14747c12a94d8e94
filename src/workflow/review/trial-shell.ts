// A reviewer's shell. Its copies of the project, with the change and without, are thrown away with all that it wrote.
import { commandIn, describeRan, runInTree } from '../../agent/skills/in-tree.ts';
import { describeOutcome, shortKey, standingPermit, termsFor } from '../../agent/skills/run-command.ts';
import { inScope, type Tool } from '../../agent/skills/tool.ts';
import { field } from '../../protocol/tool-spec.ts';
import { type Changeset, combine, type Entry, seal } from '../../protocol/work/changeset.ts';

/** What to lay over the project to have it with a change, and without. */
export interface Sides {
  after: Changeset;
  before: Changeset;
}

const WHAT =
  'Runs a command in a throwaway copy of the project with the change in place, from its root. It needs no approval, and has no network or input. What you write there lasts between your commands, and is never delivered or shown by read_file. With "before": true it runs on the code as it was before the change, with your new files beside it.';

export function trialShell({ after, before }: Sides): Tool {
  const written = new Map<string, Entry>();
  const trees = new Map<boolean, string>();
  const use: Tool['use'] = async (run, { args, seat, session }) => {
    const { command, timeout } = commandIn(args);
    if (!command) return { ok: false, text: 'Use: shell {"command": "…", "before": false}' };
    const isBefore = String(args.before) === 'true';
    const theirs = new Set([...after.entries, ...before.entries].map(({ path }) => path));
    const isOwn = ({ path, base }: Entry): boolean => base === null && !theirs.has(path);
    const own = [...written.values()].filter(isOwn);
    const staged = isBefore ? combine(before, seal(own)) : seal([...after.entries, ...written.values()]);
    const order = { skill: 'shell', seat, command, why: `${seat} tries the work.`, staged } as const;
    const permit = standingPermit(order, await termsFor(run, order));
    if (!permit) return { ok: false, text: 'Not run: the developer no longer allows it.' };

    const tree = trees.get(isBefore) ?? shortKey([session.after, isBefore]);
    const job = { tree, isReused: trees.has(isBefore), inputs: before, timeout };
    const ran = await runInTree(run, order, permit, job);
    if ('denied' in ran) return { ok: false, text: describeOutcome(command, ran) };
    trees.set(isBefore, tree);
    const kept = isBefore ? ran.changes.filter(isOwn) : ran.changes;
    for (const entry of kept) written.set(entry.path, entry);
    // What it has run on the old code, or on its own changes to the code, says nothing of the work.
    const isOnWork = !isBefore && [...written.values()].every(isOwn);
    session.noteCommand(command, ran, isOnWork ? after.hash : '');
    return { ok: true, text: describeRan(session, command, ran) };
  };
  return inScope('shell', 'write', use, {
    guide: `You have a shell:\n\nSKILL: shell {"command": "…", "before": false}\n\n${WHAT.replace('Runs', 'It runs')}`,
    spec: {
      description: WHAT,
      parameters: field.object(
        { command: field.text() },
        { before: field.flag(), timeout: field.integer('In seconds') },
      ),
    },
  });
}

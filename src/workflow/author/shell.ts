// An author's shell: commands run in its own lasting copy of the project, and what they change joins its work.
import { commandIn, describeRan, runInTree } from '../../agent/skills/in-tree.ts';
import { describeOutcome, permitFor, shortKey } from '../../agent/skills/run-command.ts';
import { inScope, type Tool } from '../../agent/skills/tool.ts';
import type { TreeRan } from '../../engine/ports/commands.ts';
import { paragraphs, someBullets } from '../../protocol/text/markup.ts';
import { count, someOf } from '../../protocol/text/words.ts';
import { field } from '../../protocol/tool-spec.ts';
import { type Entry, fileChanges, seal } from '../../protocol/work/changeset.ts';
import type { DraftBuilder } from './draft-builder.ts';
import type { News } from './news.ts';

const MAX_NAMES = 30;
const REBUILT =
  'Your copy of the project had to be made again. Your changes are all there, but what earlier commands left in ignored places, such as build output, is gone.';

const SPEC = {
  description:
    'Runs a command in your own lasting copy of the project, from its root, with your changes in place. There is no network and no input. Each command is a new shell, and nothing that it starts outlives it. Whatever it changes, creates, deletes or makes executable joins your change, unless the project ignores it, so put scratch files in $TMPDIR. The copy has its own git repository, whose one commit is the project without your change. Do not commit.',
  parameters: field.object({ command: field.text() }, { timeout: field.integer('In seconds') }),
};

export function shell(builder: DraftBuilder, news: News): Tool {
  const use: Tool['use'] = async (run, { args, seat, session }) => {
    const { command, timeout } = commandIn(args);
    if (!command) return { ok: false, text: 'Use: shell {"command": "…", "timeout": 120}' };
    const order = {
      skill: 'shell',
      seat,
      command,
      why: `${seat} asks to run it.`,
      staged: session.staged,
    } as const;
    const permit = await permitFor(run, order);
    if ('denied' in permit) return { ok: false, text: describeOutcome(command, permit) };

    // A formatter that ran on the text as it was would overlap whatever the person has saved since.
    const merged = await news.personsEdits(run);
    // Named after the call that first asked for one, so that no two sessions share a tree.
    const tree = session.tree ?? shortKey(session.after);
    const job = { tree, isReused: session.tree !== undefined, inputs: builder.order.inputs, timeout };
    const ran = await runInTree(run, { ...order, staged: session.staged }, permit, job);
    if ('denied' in ran) return { ok: false, text: describeOutcome(command, ran) };
    session.tree = tree;
    const kept = builder.absorb(ran.changes);
    // One that also changed files would do so again if it were repeated.
    session.noteCommand(command, kept.length > 0 ? { ...ran, tally: undefined } : ran);
    const text = paragraphs(
      merged,
      ran.isRebuilt && REBUILT,
      ran.refreshed.length > 0 &&
        `Before it ran, the developer's own changes to ${someOf(ran.refreshed, MAX_NAMES)} were brought in.`,
      describeRan(session, command, ran),
      describeChanges(ran, kept),
    );
    return { ok: true, text };
  };
  return inScope('shell', 'write', use, { spec: SPEC });
}

function describeChanges({ changes, takenBack }: TreeRan, kept: Entry[]): string {
  const shown = fileChanges(seal(kept)).map(({ change, path }) => `${change} ${path}`);
  const undone = kept
    .filter((entry) => seal([entry]).entries.length === 0)
    .map(({ path }) => `no change any more to ${path}`);
  const paths = new Set(kept.map(({ path }) => path));
  const strays = changes
    .filter(({ path }) => !paths.has(path))
    .map(({ path }) => `${path} is not yours to change.`);
  return paragraphs(
    kept.length > 0 &&
      `It changed ${count(shown.length + undone.length, 'file')}, now staged:\n${someBullets([...shown, ...undone], MAX_NAMES)}`,
    takenBack.length + strays.length > 0 &&
      `These changes were taken back:\n${someBullets([...takenBack, ...strays], MAX_NAMES)}`,
  );
}

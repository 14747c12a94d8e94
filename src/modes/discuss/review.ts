// Seats read the person's own changes in parallel. Code grounds, merges and scores what they find.
import { folderRules } from '../../agent/folder-rules.ts';
import { projectContext } from '../../agent/project-context.ts';
import { hasFreeShell } from '../../agent/skills/run-command.ts';
import type { Run } from '../../engine/run.ts';
import { panelOf } from '../../policy/roles.ts';
import { splitPatch } from '../../protocol/diff/patch.ts';
import { GENERATED_STAND_IN } from '../../protocol/display/unread.ts';
import { count } from '../../protocol/text/words.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { hasGeneratedName, tooLong } from '../../protocol/work/generated.ts';
import { VERDICT_TOOL } from '../../replies/decisions/tools.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { dismissedNote } from '../../workflow/review/findings/dismissed.ts';
import { locateQuoteInPatch } from '../../workflow/review/findings/locate-quote.ts';
import { trialsOn } from '../../workflow/review/findings/reproduce.ts';
import { panelReview } from '../../workflow/review/panel-review.ts';
import { callsFor, type ReviewTask } from '../../workflow/review/read-work.ts';
import { sidesOf } from '../../workflow/review/sides-of-patch.ts';
import { sumUp } from '../../workflow/review/summary.ts';
import { reviewPrompt, reviewSystem } from './review-prompts.ts';

export async function review(run: Run): Promise<Outcome> {
  const { changes, prompt } = run.request;
  const files = splitPatch((changes && (await run.text(changes.patch))) ?? '');
  const generated = files.filter(({ path }) => changes?.generated?.includes(path) ?? hasGeneratedName(path));
  const long = tooLong(generated);
  const project = await projectContext(run);
  const paths = files.map(({ path }) => path);
  const { text: rules } = await folderRules(run, 'rules', paths);
  const dismissed = await dismissedNote(run, paths);
  const sections = files.map((file) => ({
    tag: 'change' as const,
    attributes: { path: file.path },
    text: long.includes(file) ? GENERATED_STAND_IN : file.text,
  }));
  const seats = files.length > 0 ? panelOf(run) : [];
  const sides =
    changes && seats.length > 0 && (await hasFreeShell(run)) ? await sidesOf(run, files, changes) : undefined;
  const trials = sides && trialsOn(run, sides, false);
  const orderFor = (seat: string, guidance: string[] = []): ReviewTask => ({
    ...{ seat, sides, trials },
    role: 'reviewer',
    system: reviewSystem(project, trials !== undefined),
    decision: VERDICT_TOOL,
    sections: () => sections,
    staged: NO_CHANGES,
    locate: (scope, claim) => locateQuoteInPatch(scope, files, claim, seat),
    promptFor: (shown) => reviewPrompt({ project, rules, dismissed, prompt, guidance, changes, shown }),
  });

  const calls = (await Promise.all(seats.map((seat) => callsFor(run, orderFor(seat))))).reduce(
    (a, b) => a + b,
    0,
  );
  if (calls > seats.length) {
    const route = {
      mode: 'review',
      calls: String(calls),
      reason: 'The changes are too large for one reading.',
    };
    run.note('parts', { type: 'route.chosen', route });
  }
  const said = await afford(run, calls);
  const { unread, ...found } = await panelReview(run, {
    seats,
    essential: files.length > 0,
    subject: {
      trials,
      taskFor: async (_scope, seat) => orderFor(seat, said),
      locate: (scope, claim, seat) => locateQuoteInPatch(scope, files, claim, seat),
    },
    taskFor: async (_scope, seat, _place, guidance) => orderFor(seat, [...said, ...guidance]),
  });
  const { check, answer } = sumUp(found, { changes, files, long, unopened: unread });
  return {
    drafts: [{ assignment: { role: 'reviewer' }, seat: '', authors: [], answer, changeset: NO_CHANGES }],
    check,
  };
}

/**
 * A review that runs out of calls has no verdict to show for them, so it stops before the first. This gives what the
 * person said on resuming it.
 */
async function afford(run: Run, calls: number): Promise<string[]> {
  const said: string[] = [];
  for (let attempt = 1; ; attempt++) {
    const { callsLeft } = await run.headroom(`headroom:${attempt}`);
    if (calls <= callsLeft) return said;
    const { text } = await run.halt(`too-large:${attempt}`, {
      status: 'paused',
      error: {
        code: 'limit',
        message: `Reading these changes takes about ${count(calls, 'call')}, and the limit is ${callsLeft} (limits.calls). None was made.`,
        hint: 'Review less (--staged, or .gang8ignore for data), use fewer seats (--size), or resume with more --calls.',
      },
    });
    if (text) said.push(text);
  }
}

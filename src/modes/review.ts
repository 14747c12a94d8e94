// Seats read the person's own changes in parallel. Code grounds, merges and scores what they find.
import type { Run } from '../engine/run.ts';
import { briefing } from '../moves/briefing.ts';
import type { Outcome } from '../moves/finish.ts';
import { groundInPatch } from '../moves/grounding.ts';
import { inspectTogether } from '../moves/inspection.ts';
import { verdictInParts } from '../moves/parts.ts';
import { panelOf } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { splitPatch } from '../protocol/patch.ts';
import { count, listOf } from '../protocol/words.ts';
import { reviewPrompt, reviewSystem, summary } from './review-prompts.ts';

export async function review(run: Run): Promise<Outcome> {
  const { changes, prompt } = run.request;
  const files = splitPatch((changes && (await run.text(changes.patch))) ?? '');
  const project = await briefing(run);
  const sections = files.map(({ path, text }) => ({ tag: 'change' as const, attributes: { path }, text }));

  const found = await inspectTogether(run, {
    seats: files.length > 0 ? panelOf(run) : [],
    essential: files.length > 0,
    read: (scope, seat) =>
      verdictInParts(scope, {
        seat,
        role: 'reviewer',
        system: reviewSystem(project),
        sections,
        staged: NO_CHANGES,
        promptFor: (part, place) =>
          reviewPrompt({ project, prompt, changes, paths: files.map(({ path }) => path), part, place }),
      }),
    ground: (scope, claim, seat) => groundInPatch(scope, files, claim, seat),
  });
  const binaries = files
    .filter(({ text }) => /^(Binary files |GIT binary patch)/m.test(text))
    .map(({ path }) => path);
  const withheld = changes?.withheld ?? [];
  const caveats = [
    ...(withheld.length > 0
      ? [
          `${count(withheld.length, 'changed file was', 'changed files were')} withheld from the seats, and not reviewed: ${listOf(withheld)}.`,
        ]
      : []),
    ...(binaries.length > 0 ? [`Binary, so not read: ${listOf(binaries)}.`] : []),
  ];
  const check = { ...found, caveats };
  const answer = summary(check, files.length, changes?.scope ?? 'the changes');
  return {
    drafts: [{ assignment: { role: 'reviewer' }, seat: '', authors: [], answer, changeset: NO_CHANGES }],
    check,
  };
}

// What people are shown of checked work.
import type { Run } from '../../engine/run.ts';
import { isTwin } from '../../policy/findings.ts';
import type { Result } from '../../protocol/run/events.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { authorsOf, changesOf, type Draft, type Work } from '../draft.ts';
import type { CheckedWork } from './review-work.ts';

export function answerOf(drafts: Draft[]): string {
  return paragraphs(
    ...drafts.map(({ assignment: { title }, seat, answer }) =>
      paragraphs(title && `**${title}** (${seat})`, answer),
    ),
  );
}

export function resultOf({ drafts, gates, check }: CheckedWork): Result {
  const earlier = drafts
    .flatMap(({ tried = [] }) => tried)
    .filter((old, at, all) => ![...check.findings, ...all.slice(at + 1)].some((later) => isTwin(old, later)));
  return {
    answer: answerOf(drafts),
    authors: authorsOf(drafts),
    changeset: changesOf(drafts),
    gates,
    check: {
      ...check,
      earlier: earlier.length > 0 ? earlier : undefined,
      caveats: unique([...check.caveats, ...drafts.flatMap(({ caveats = [] }) => caveats)]),
    },
  };
}

export function putOnStage(run: Run, { drafts }: Work): Promise<void> {
  const changeset = changesOf(drafts);
  if (changeset.entries.length === 0) return Promise.resolve();
  return run.step('stage', changeset.hash, ({ stage }) => stage.put(changeset));
}

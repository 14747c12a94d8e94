// A review's verdict in words. The answer is all that some hosts show, so it too says what was not read.
import { type FilePatch, isBinary } from '../../protocol/diff/patch.ts';
import { describeUnread, GENERATED_UNREAD, NOT_OPENED } from '../../protocol/display/unread.ts';
import type { RunRequest } from '../../protocol/run/request.ts';
import { count, listOf, someOf, unique } from '../../protocol/text/words.ts';
import type { Check } from '../../protocol/work/check.ts';

interface Reading extends Pick<RunRequest, 'changes'> {
  files: FilePatch[];
  /** The generated files that were only named. */
  long: FilePatch[];
  /** Those that no reviewer asked for. */
  unopened: string[];
}

const NAMED_IN_ANSWER = 4;

/** The caveats of `found` are those of its panel. */
export function sumUp(
  found: Check,
  { changes, files, long, unopened }: Reading,
): { check: Check; answer: string } {
  const { scope = 'the changes', folder, withheld = [], generated = [], unpatched = [] } = changes ?? {};
  const unshown = files.filter((file) => isBinary(file) || long.includes(file));
  const unread = [
    ...unshown.map(({ path }) => ({
      path,
      why:
        generated.includes(path) || long.some((file) => file.path === path)
          ? GENERATED_UNREAD
          : 'Binary, so not read',
    })),
    ...unopened.map((path) => ({ path, why: NOT_OPENED })),
    ...(changes?.unread ?? []),
  ];
  const caveats = [
    ...found.caveats,
    withheld.length > 0 &&
      `${count(withheld.length, 'changed file was', 'changed files were')} withheld from the seats, and not reviewed: ${listOf(withheld)}.`,
    ...describeUnread(unread),
    unpatched.length > 0 &&
      `The patch does not fit ${listOf(unpatched)}, so seats that read around it saw the working folder's.`,
  ].filter((caveat) => caveat !== false);

  const where = folder ? `${scope} in ${folder}` : scope;
  const missed = unique([...withheld, ...unread.map(({ path }) => path)]);
  const total = unique(files.map(({ path }) => path)).length;
  const sentences = [
    total === 0
      ? `There is nothing to review in ${where}.`
      : `${gist(found)}, in ${count(total, 'file')} of ${where}.`,
    ...found.caveats,
    found.untried,
    missed.length > 0 && `Not read, or only in part: ${someOf(missed, NAMED_IN_ANSWER)}.`,
  ];
  return { check: { ...found, caveats }, answer: sentences.filter(Boolean).join(' ') };
}

/** The receipt counts the findings, and keeps up with what becomes of them. */
function gist({ verdict, findings }: Check): string {
  if (verdict === 'BLOCK') return 'BLOCK: faults found';
  return `${verdict}: ${findings.length > 0 ? 'nothing that blocks' : 'no findings'}`;
}

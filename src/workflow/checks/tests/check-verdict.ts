// What a failed check, such as a type checker or a linter, says about a change when it fails without it too.
import { describeOutcome } from '../../../agent/skills/run-command.ts';
import type { Ran } from '../../../engine/ports/commands.ts';
import { bullets, paragraphs } from '../../../protocol/text/markup.ts';
import type { Changeset } from '../../../protocol/work/changeset.ts';
import { missingProgram, type Verdict } from './test-verdict.ts';

const MAX_SHOWN = 20;
/** `a.ts(3,1)`, `a.py:3`, or `3:1` below a file's name. */
const PLACE = /\w\.\w+[:(]\d|^\s*\d+:\d+\s/;
const BELOW_FILE = /^\s*\d+:\d+\s/;
const COMPLAINT = /\b(error|warn|warning|would|fail|failed)\b/i;
/** Totals, which change with any file, and source lines that are quoted beside their numbers. */
const BESIDE_THE_POINT = /(?<!\d:)\b\d+ (\w+ )?(error|warning|problem)s?\b|^\W*\d+\s*[|│]/i;
const GAP = /^\[[\d,]+ characters? left out/m;

/** The author answers for the complaints that are new. Undefined where the output is no list of complaints. */
export function comparedCheck(
  command: string,
  before: Ran,
  after: Ran,
  staged: Changeset,
): Verdict | undefined {
  if (before.cut || after.cut || after.tally?.finished || missingProgram(after)) return undefined;
  // Some linters' lines read as failed tests. Those names are still compared where the lines show nothing new.
  const hasNames = after.tally !== undefined || after.failing.length > 0;
  const unsure = (detail: string): Verdict | undefined =>
    hasNames ? undefined : { outcome: 'not_checked', detail };
  const already = `\`${command}\` fails without the change too`;
  // What was left out of one output may show in the other, and look new.
  if (GAP.test(before.output)) return unsure(`${already}, and prints too much to tell what is new.`);

  // A gap may have taken the name of a complaint's file.
  const linesOf = GAP.test(after.output) ? (output: string): string[] => output.split('\n') : linesWithFiles;
  const known = linesOf(before.output).map(gistOf);
  const fresh = linesOf(after.output).filter((line) => {
    if (!isComplaint(line, staged)) return false;
    const at = known.indexOf(gistOf(line));
    if (at >= 0) known.splice(at, 1);
    return at < 0;
  });
  if (fresh.length === 0) return unsure(paragraphs(`${already}, and shows nothing new.`, after.output));
  const detail = paragraphs(
    `${already}, but has more to say with it. Only these are the author's to fix:`,
    bullets(fresh.slice(0, MAX_SHOWN).map((line) => line.trim())),
    fresh.length > MAX_SHOWN && `There are ${fresh.length - MAX_SHOWN} more.`,
    describeOutcome(command, after),
  );
  return { outcome: 'failed', failing: fresh.length, detail };
}

/** A run without the change, as it would read with the change's renames. A file keeps its old faults when it moves. */
export function withRenames(before: Ran, { entries }: Changeset): Ran {
  const renamed = (text: string): string =>
    entries.reduce((rest, { from, path }) => (from ? replaceName(rest, from, path) : rest), text);
  const output = renamed(before.output.replaceAll('\\', '/'));
  return { ...before, output, failing: before.failing.map(renamed) };
}

function replaceName(text: string, from: string, to: string): string {
  const isInLongerName = (at: number): boolean =>
    /[\w-]/.test(text.charAt(at - 1) + text.charAt(at + from.length));
  return text.replaceAll(from, (_, at: number) => (isInLongerName(at) ? from : to));
}

/** Puts the file's name before each complaint that is listed below it. */
function linesWithFiles(output: string): string[] {
  let file = '';
  return output.split('\n').map((line) => {
    if (file && BELOW_FILE.test(line)) return `${file}:${line.trim()}`;
    if (/^\S/.test(line)) file = /\.[a-z]\w*\s*$/i.test(line) ? line.trim() : '';
    return line;
  });
}

function isComplaint(line: string, { entries }: Changeset): boolean {
  if (/^\s+at /.test(line) || BESIDE_THE_POINT.test(line)) return false;
  if (PLACE.test(line) || /^\W*\w*error\b/i.test(line)) return true;
  return COMPLAINT.test(line) && entries.some(({ path }) => line.replaceAll('\\', '/').includes(path));
}

/** An old complaint moves with every line that is added above it. The numbers in a file's name stay. */
function gistOf(line: string): string {
  return line
    .replaceAll('\\', '/')
    .replace(/\b\d+\b(?![\w./-]*\.[a-z])/gi, '0')
    .replace(/\s+/g, ' ')
    .trim();
}

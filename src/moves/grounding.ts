// Looks a finding's quote up in the work, because reviewers misremember lines and sometimes invent them.

import type { Run } from '../engine/run.ts';
import { combine } from '../protocol/changeset.ts';
import type { Finding } from '../protocol/check.ts';
import { fingerprint } from '../protocol/hash.ts';
import { splitLines } from '../protocol/lines.ts';
import { type FilePatch, sidesOfPatch } from '../protocol/patch.ts';
import { normalPath } from '../protocol/paths.ts';
import { Masker } from '../protocol/secrets.ts';
import type { Claim } from '../replies/verdict.ts';
import { changesOf, type Work } from './draft.ts';

export async function ground(run: Run, work: Work, claim: Claim, seat: string): Promise<Finding> {
  const { entries } = combine(work.inputs, changesOf(work.drafts));
  const written = claim.path === undefined ? undefined : normalPath(claim.path);
  const entry =
    entries.find(({ path }) => path === written) ??
    entries.find(({ path }) => path === written?.replace(/^[ab]\//, ''));
  const finding = { ...claim, path: entry?.path ?? written, seat, grounded: false };
  const { quote } = claim;
  if (!quote) return finding;

  const inFile = entry
    ? entry.next && (await run.text(entry.next))
    : written && (await projectText(run, written));
  // The reviewer saw the file with its credentials masked.
  const line =
    lineOf(inFile ?? '', quote, claim.line) ??
    lineOf(new Masker(run.salt).mask(inFile ?? ''), quote, claim.line);
  if (line) return { ...finding, line, grounded: true };
  // A removed line, or a sentence of an answer, is real but has no line in the new file.
  const elsewhere = entry
    ? [entry.base && (await run.text(entry.base))]
    : work.drafts.map(({ answer }) => answer);
  return elsewhere.some((text) => lineOf(text ?? '', quote))
    ? { ...finding, line: undefined, grounded: true }
    : finding;
}

/** For a change that is only a patch. The lines that it shows come first, since the working folder may differ. */
export async function groundInPatch(
  run: Run,
  files: FilePatch[],
  claim: Claim,
  seat: string,
): Promise<Finding> {
  const { test, ...said } = claim;
  const written = said.path === undefined ? undefined : normalPath(said.path);
  const find = (text: string): number | undefined => {
    const { quote = '', line } = said;
    return lineOf(text, quote, line) ?? lineOf(new Masker(run.salt).mask(text), quote, line);
  };
  const named =
    files.find(({ path }) => path === written) ??
    files.find(({ path, from }) => [path, from].includes(written?.replace(/^[ab]\//, '')));
  const holders = written === undefined ? files.filter((file) => find(sidesOfPatch(file).after)) : [];
  const file = named ?? (holders.length === 1 ? holders[0] : undefined);
  const finding = { ...said, path: file?.path ?? written, seat, grounded: false };
  if (!said.quote || !finding.path) return finding;

  const { before, after } = file ? sidesOfPatch(file) : { before: '', after: '' };
  const line = find(after) ?? (find(before) ? undefined : find((await projectText(run, finding.path)) ?? ''));
  return line || find(before) ? { ...finding, line, grounded: true } : finding;
}

async function projectText(run: Run, path: string): Promise<string | null> {
  const hash = await run.step(
    `quoted:${fingerprint(path).slice(0, 12)}`,
    path,
    async ({ project, blobs }) => {
      const read = await project.read(path);
      return read.kind === 'file' ? blobs.put(read.bytes) : null;
    },
  );
  return hash && run.text(hash);
}

/** The line where the quote starts, spacing aside; of several, the one nearest to `near`. */
function lineOf(text: string, quote: string, near = 1): number | undefined {
  const squeeze = (value: string): string => value.replace(/\s+/g, '');
  const lines = splitLines(text).map(squeeze);
  const whole = lines.join('');
  // A quote may still carry the signs of a diff, the ticks of Markdown or line numbers.
  const bare = quote.trim().replace(/^```\w*\n|^`+|`+$/g, '');
  const forms = [quote, bare, bare.replace(/^[+-]/gm, ''), bare.replace(/^\s*\d+[:|\t]/gm, '')];
  const needle = forms.map(squeeze).find((form) => form && whole.includes(form));
  if (!needle) return undefined;

  let best: number | undefined;
  let [found, lineEnd] = [whole.indexOf(needle), 0];
  for (const [index, line] of lines.entries()) {
    lineEnd += line.length;
    if (found < 0 || found >= lineEnd) continue;
    if (best === undefined || Math.abs(index + 1 - near) < Math.abs(best - near)) best = index + 1;
    found = whole.indexOf(needle, lineEnd);
  }
  return best;
}

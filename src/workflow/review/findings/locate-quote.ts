// Looks a finding's quote up in the work, because reviewers misremember lines and sometimes invent them.
import type { Run } from '../../../engine/run.ts';
import { type FilePatch, sidesOfPatch } from '../../../protocol/diff/patch.ts';
import { fingerprint } from '../../../protocol/hash.ts';
import { Masker } from '../../../protocol/text/secrets.ts';
import { combine } from '../../../protocol/work/changeset.ts';
import type { Finding } from '../../../protocol/work/check.ts';
import { isAlike } from '../../../protocol/work/paths.ts';
import type { Claim } from '../../../replies/decisions/verdict.ts';
import { changesOf, type Work } from '../../draft.ts';
import { endsAlike, fileMeant, lineOf, pathIn } from './match-quote.ts';

export async function locateQuote(run: Run, work: Work, claim: Claim, seat: string): Promise<Finding> {
  const { entries } = combine(work.inputs, changesOf(work.drafts));
  const written = claim.path === undefined ? undefined : pathIn(claim.path);
  const entry =
    entries.find(({ path }) => path === written) ??
    entries.find(({ path }) => path === written?.replace(/^[ab]\//, '')) ??
    entries.find(({ path }) => written !== undefined && isAlike(path, written));
  const finding = { ...claim, path: entry?.path ?? written, seat, grounded: false };
  const { quote } = claim;
  if (!quote) return { ...finding, grounded: claim.severity === 'P1' && entry !== undefined };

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
export async function locateQuoteInPatch(
  run: Run,
  files: FilePatch[],
  claim: Claim,
  seat: string,
): Promise<Finding> {
  const written = claim.path === undefined ? undefined : pathIn(claim.path);
  const finding = { ...claim, path: written, seat, grounded: false };
  const { quote } = claim;
  if (!quote) {
    // What is missing cannot be quoted, so it is enough that the change has the file.
    const path = fileMeant(
      written,
      files.map((file) => file.path),
    );
    return { ...finding, path: path ?? written, grounded: claim.severity === 'P1' && path !== undefined };
  }
  const find = (text: string): number | undefined =>
    lineOf(text, quote, claim.line) ?? lineOf(new Masker(run.salt).mask(text), quote, claim.line);
  const placesIn = (candidates: FilePatch[]): Finding[] =>
    candidates.flatMap((file) => {
      const { before, after, nowAt } = sidesOfPatch(file);
      const kept = find(after);
      const removed = kept ? undefined : find(before);
      const line = removed ? nowAt[removed - 1] : kept;
      return kept || removed ? [{ ...finding, path: file.path, line, grounded: true }] : [];
    });
  const onDisk = async (path: string): Promise<Finding | undefined> => {
    const line = find((await projectText(run, path)) ?? '');
    return line ? { ...finding, path, line, grounded: true } : undefined;
  };

  // A series of commits changes one file several times, and the last is nearest to how it stands.
  const named = files.filter(({ path, from }) => written && (path === written || from === written));
  const exact = placesIn(named).at(-1) ?? (written && (await onDisk(named[0]?.path ?? written)));
  if (exact || named.length > 0) return exact || finding;

  const alike = files.filter(
    ({ path, from = path }) => !written || endsAlike(path, written) || endsAlike(from, written),
  );
  const places = placesIn(alike);
  if (places.length > 0)
    return (new Set(places.map(({ path }) => path)).size === 1 && places.at(-1)) || finding;
  const [only, another] = alike;
  return only && !another ? ((await onDisk(only.path)) ?? { ...finding, path: only.path }) : finding;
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

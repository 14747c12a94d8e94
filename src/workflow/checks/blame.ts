// Which author is asked to fix a fault.
import type { Guidance } from '../../protocol/run/request.ts';
import { escapeRegExp } from '../../protocol/text/escapes.ts';
import { type Draft, ownerOf, type Work } from '../draft.ts';
import type { Fault } from './faults.ts';
import { unownedPaths } from './unowned-files.ts';

const PROSE = /\.(mdx?|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE)$/i;

const pathsOf = ({ changeset }: Draft): string[] => changeset.entries.map(({ path }) => path);
export const isProse = (path: string): boolean => PROSE.test(path);
const isCode = (path: string): boolean => !isProse(path);

/** By whole names, the longest first: "data.json" does not name a.js, nor does test/a.js if that is among them. */
export function namedIn(text: string, drafts: Draft[]): string[] {
  const paths = drafts.flatMap(pathsOf).filter((path) => text.includes(path));
  if (paths.length === 0) return [];
  const names = paths.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const found = new Set(text.match(new RegExp(`(?<![\\w-])(${names.join('|')})(?!\\w)`, 'g')));
  return paths.filter((path) => found.has(path));
}

/** A failed assertion often names only its test. Later drafts build on earlier ones, so the last is the first guess. */
export function likeliestCause(drafts: Draft[], output: string): string | undefined {
  const paths = drafts.flatMap(pathsOf);
  return namedIn(output, drafts)[0] ?? paths.findLast(isCode) ?? paths.at(-1);
}

/** Likeliest first. */
export function suspectsOf(drafts: Draft[], guesses: Fault[]): Draft[] {
  if (guesses.length === 0) return [];
  const guessed = guesses.flatMap(({ path }) => ownerOf(drafts, path) ?? []);
  return [...new Set([...guessed, ...drafts.filter((draft) => pathsOf(draft).some(isCode)).reverse()])];
}

/** The package that the person named, or else the owners of the files that their words name. */
export function addresseesOf(drafts: Draft[], { package: id, text = '' }: Guidance): Draft[] {
  const named = namedIn(text, drafts);
  return drafts.filter((draft) =>
    id ? draft.assignment.package === id : pathsOf(draft).some((path) => named.includes(path)),
  );
}

/**
 * The first of those `addressed` takes what nobody is known to own, and all of them hear of every fault. Each fault
 * is one draft's to fix, or two could write the same new file.
 */
export function faultsOf(draft: Draft, work: Work, faults: Fault[], addressed: Draft[]): Fault[] {
  return faults.flatMap((fault) => {
    const { path, text, guessed } = fault;
    const isLoose = guessed || path === undefined || unownedPaths(work, [path]).length > 0;
    const fixer = (isLoose && addressed[0]) || ownerOf(work.drafts, path);
    return fixer === draft ? fault : addressed.includes(draft) ? { text, guessed } : [];
  });
}

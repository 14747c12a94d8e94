// Whose files a failure is in, where a command's output does not say.
import type { Guidance } from '../protocol/request.ts';
import type { Draft } from './draft.ts';

const PROSE = /\.(mdx?|txt|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE)$/i;

const pathsOf = ({ changeset }: Draft): string[] => changeset.entries.map(({ path }) => path);
const isCode = (path: string): boolean => !PROSE.test(path);

/** A failed assertion often names only its test. Later drafts build on earlier ones, so the last is the first guess. */
export function likeliestCause(drafts: Draft[], output: string): string | undefined {
  const paths = drafts.flatMap(pathsOf);
  return paths.find((path) => output.includes(path)) ?? paths.findLast(isCode) ?? paths.at(-1);
}

/** Likeliest first. */
export function writersOfCode(drafts: Draft[]): Draft[] {
  return drafts.filter((draft) => pathsOf(draft).some(isCode)).reverse();
}

/** The package that the person named, or else the owners of the files that their words name. */
export function addresseesOf(drafts: Draft[], { package: id, text = '' }: Guidance): Draft[] {
  return drafts.filter((draft) =>
    id ? draft.assignment.package === id : pathsOf(draft).some((path) => text.includes(path)),
  );
}

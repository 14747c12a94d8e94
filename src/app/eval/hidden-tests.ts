// Puts a commit's own tests, and its way of running them, over whatever a seat wrote.
import { graft, type Role, roleOf, testScriptsIn } from '../../policy/tests/test-files.ts';
import { isProse } from '../../workflow/checks/blame.ts';
import { codec } from '../../workspace/codec.ts';
import type { FileState, Task } from './task.ts';

/** These too decide how tests are started. */
const STARTS_TESTS =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.cargo\/config(\.toml)?|(site|user)customize\.py|(pytest|unittest)(\.py|\/.*))$/;

/** It may be the product's own code, or what its tests check with. */
const MAY_HELP_TESTS = /(^|[/_.-])(testing|asserts?|assertions?|matchers?|mocks?)([/_.-]|$)/i;

export function textOf(file: FileState | undefined): string {
  return (file && codec.decode(file.bytes)) || '';
}

/** Whether the change touches tests, and whether it touches code. */
export function isSplit(files: Task['files']): { tests: boolean; source: boolean } {
  const parts = [...files].map(([path, { before, after }]) => {
    const role = roleOf(path, '');
    if (role !== 'shared') return { tests: role === 'test', source: role === 'code' && !isProse(path) };
    const [then, now] = [textOf(before), textOf(after)];
    return {
      tests: path.endsWith('.rs') && graft(path, then, now) !== then,
      source: graft(path, now, then) !== then,
    };
  });
  return { tests: parts.some(({ tests }) => tests), source: parts.some(({ source }) => source) };
}

/** What to lay over the parent's tree. `parent` reads a file of that. */
export function withHiddenTests(
  { files, given }: Task,
  command: string,
  written: Map<string, FileState>,
  parent: (path: string) => FileState,
): Map<string, FileState> {
  const real = (path: string): FileState => (files.get(path) ?? { after: parent(path) }).after;
  const commands = [command, ...Object.values(testScriptsIn(textOf(real('package.json'))))].join(' ');
  const roleIn = (path: string): Role =>
    given?.hidden.includes(path) || STARTS_TESTS.test(path) ? 'test' : roleOf(path, commands);
  const stateOf = (path: string): FileState => {
    const theirs = written.has(path) ? (written.get(path) ?? null) : parent(path);
    const role = roleIn(path);
    if (role === 'test' || role === 'set-up') return real(path);
    if (MAY_HELP_TESTS.test(path) && !files.has(path) && real(path)) return real(path);
    if (role === 'code' || !theirs) return theirs;
    const grafted = graft(path, textOf(theirs), textOf(real(path)));
    return grafted === textOf(theirs) ? theirs : { ...theirs, bytes: Buffer.from(grafted) };
  };
  return new Map([...new Set([...written.keys(), ...files.keys()])].map((path) => [path, stateOf(path)]));
}

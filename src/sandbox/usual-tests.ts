// Works out how a project's tests are usually run. That names a command; it never allows one.
import { sep } from 'node:path';
import { textIn, type View } from '../engine/ports/view.ts';
import { objectIn } from '../protocol/text/json.ts';

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm test', 'yarn.lock': 'yarn test', 'bun.lock': 'bun run test' };
export const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

export async function usualTests(view: View): Promise<string | null> {
  const files = await view.list('');
  const textOf = (path: string): Promise<string> => textIn(view, path);

  if (hasTestScript(await textOf('package.json')))
    return Object.entries(LOCKFILES).find(([name]) => files.includes(name))?.[1] ?? 'npm test';
  if (files.includes('Cargo.toml')) return 'cargo test';
  if (files.includes('go.mod')) return 'go test ./...';
  if (/^test\s*:(?!=)/m.test(await textOf('Makefile'))) return 'make test';
  const wrapped = (wrapper: string, program: string): string =>
    files.includes(wrapper) ? `.${sep}${wrapper} test` : `${program} test`;
  if (files.includes('pom.xml')) return wrapped('mvnw', 'mvn');
  if (files.some((path) => /^(build|settings)\.gradle(\.kts)?$/.test(path)))
    return wrapped('gradlew', 'gradle');

  const test = files.find((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path));
  if (!test) return null;
  const settings = [
    'pyproject.toml',
    'setup.cfg',
    'tox.ini',
    'requirements.txt',
    'requirements-dev.txt',
    test,
  ];
  const texts = await Promise.all(settings.map(textOf));
  const usesPytest =
    files.some((path) => /(^|\/)(pytest\.ini|conftest\.py)$/.test(path)) ||
    texts.some((text) => text.includes('pytest')) ||
    !texts.at(-1)?.includes('unittest');
  if (usesPytest) return `${PYTHON} -m pytest`;
  const folder = /^tests?(?=\/)/.exec(test)?.[0];
  return `${PYTHON} -m unittest${folder ? ` discover -s ${folder}` : ''}`;
}

function hasTestScript(manifest: string): boolean {
  const script = scriptsIn(manifest).test;
  return typeof script === 'string' && script.trim() !== '' && !script.includes('no test specified');
}

export function scriptsIn(manifest: string): Record<string, unknown> {
  return Object(objectIn(manifest)?.scripts);
}

// Tells a project's tests, and the way that they are started, from its code. Some files hold both.
import { objectIn } from '../../protocol/text/json.ts';

const TEST_FOLDER = /(^|\/)(tests?|e2e|test[-_]?data|fixtures|__(tests|snapshots|mocks|fixtures)__)\//i;
/** Programs use these names for their own code too. */
const DOUBTFUL_FOLDER = /(^|\/)(specs?|goldens?|snapshots)\//i;
const OWN_CODE = /\.(py|go|rs|java|kt|cs)$|(^|\/)(src|lib|app)\/.*\.[cm]?[jt]sx?$/;
const HELPER = /(^|\/)(test(ing)?[-_]?(utils?|helpers?|support|setup)|setup[-_]?tests)(\/|\.\w+$)/i;
const TEST_NAME =
  /(^|\/)(tests?\.\w+|test_[^/]*\.py|test-[^/]*\.[cm]?js|[^/]*([._](test|spec)|-(test|spec)(?=\.[cm]?js))\.[\w.]+|[^/]*Tests?\.(java|kt|cs|php|swift)|[^/]*\.(snap|golden|expected))$/;
const SET_UP =
  /(^|\/)((vitest|jest|karma|playwright|ava)\.(config|conf|setup|workspace)\.\w+|\.mocharc[\w.]*|\.taprc|\.?pytest\.(ini|toml)|conftest\.py|nextest\.toml|jasmine\.json|\.rspec|phpunit\.xml)$/;

/** For each file that holds both, the part that belongs to the tests. */
const SHARED: [name: RegExp, part: RegExp][] = [
  [/\.rs$/, /^#\[cfg\(test\)\]\s+(?:#\[.*\]\s+)*(?:pub )?mod \w+ \{[\s\S]*?^\}\r?\n?/m],
  [
    /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini)$/,
    /^\[(?:tool[.:])?pytest[^\]]*\].*(?:\r?\n(?!\[).*)*\r?\n?/m,
  ],
  [/(^|\/)Makefile$/, /^test\s*:.*(?:\r?\n\t.*)*\r?\n?/m],
  [/(^|\/)vite\.config\.\w+$/, /^( +|\t)test: \{(?:.*\},?|[\s\S]*?^\1\},?)\r?\n/m],
];
const MANIFEST = /(^|\/)package\.json$/;
const RUNNERS_KEYS = ['jest', 'mocha', 'ava', 'tap'];

export type Role = 'test' | 'set-up' | 'shared' | 'code';

/** `commands` start the tests. A script that they name, such as `run-tests.js`, is part of that. */
export function roleOf(path: string, commands: string): Role {
  if (SET_UP.test(path)) return 'set-up';
  if ([TEST_FOLDER, TEST_NAME, HELPER].some((pattern) => pattern.test(path))) return 'test';
  if (DOUBTFUL_FOLDER.test(path) && !OWN_CODE.test(path)) return 'test';
  if (MANIFEST.test(path) || SHARED.some(([name]) => name.test(path))) return 'shared';
  const isNamed = commands.split(/[\s"']+/).some((word) => word.replace(/^\.\//, '') === path);
  return isNamed && /test|spec/i.test(path) ? 'set-up' : 'code';
}

/** A shared file with the code of one version and the tests of another. */
export function graft(path: string, code: string, tests: string): string {
  if (MANIFEST.test(path)) return graftManifest(code, tests);
  const part = SHARED.find(([name]) => name.test(path))?.[1];
  const wanted = part?.exec(tests)?.[0] ?? '';
  if (part?.test(code)) return code.replace(part, () => wanted);
  // A setting inside an object has no place to go back to.
  return wanted && !/^\s/.test(wanted) ? `${code}\n${wanted}` : code;
}

/** A package.json's scripts that have to do with tests, by name. */
export function testScriptsIn(manifest: string): Record<string, string> {
  const scripts = Object.entries<string>(Object(objectIn(manifest)?.scripts));
  return Object.fromEntries(scripts.filter(([name]) => /test|spec/.test(name)));
}

function graftManifest(code: string, tests: string): string {
  const [manifest, other] = [objectIn(code), objectIn(tests)];
  const partOf = (text: string): string =>
    JSON.stringify([testScriptsIn(text), RUNNERS_KEYS.map((key) => objectIn(text)?.[key])]);
  if (!manifest || !other || partOf(code) === partOf(tests)) return code;
  const own = testScriptsIn(code);
  const kept = Object.entries(Object(manifest.scripts)).filter(([name]) => !(name in own));
  const settings = Object.fromEntries(RUNNERS_KEYS.map((key) => [key, other[key]]));
  const scripts = { ...Object.fromEntries(kept), ...testScriptsIn(tests) };
  return JSON.stringify({ ...manifest, ...settings, scripts }, null, 2);
}

// The tests that a file declares, read from its text. Runners do not all name those that pass, and none names one that is gone.

export interface DeclaredTest {
  name: string;
  /** From its name to the next test, without spacing. */
  body: string;
  /** How many assertions it has that could fail. */
  checks: number;
  isOff: boolean;
  /** It switches all others off. */
  isOnly: boolean;
  /** A group, such as `describe`. */
  isGroup: boolean;
}

interface Language {
  files: RegExp;
  /** Its groups are what stands before the name, and the name. */
  test: RegExp;
  /** What begins something else, before the next test. */
  ends?: RegExp;
  offBefore?: RegExp;
  offInside?: RegExp;
  offForFile?: RegExp;
}

const LANGUAGES: Language[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    test: /(?<![\w.$])(?<lead>[xf]?(?:it|test|describe|suite)(?:\.\w+(?:\((?:[^()]|\([^()]*\)){0,2000}\))?)*)\(\s*(?<quote>['"`])(?<name>(?:\\.|(?!\k<quote>)[^\\\n])+)\k<quote>(?<joined>\s*[+.])?/g,
    offBefore: /^x|\.(skip|todo|fails|failing)/,
    offInside: /^,\{[^}]*\b(skip|todo):(?!false)|\b(t|ctx|context|this)\.(skip|todo)\(|^[^{]*=>\{return[;}]/,
  },
  {
    files: /\.py$/,
    test: /^(?<lead>(?:[ \t]*@.*\n(?:[ \t]+[^@\sd].*\n|[ \t]*\).*\n)*)*)[ \t]*(?:(?:async )?def (?=test)|(?<group>class) (?=\w*Test))(?<name>\w+)/gm,
    ends: /^(?:def |async def |class |@)/m,
    offBefore: /\b(skip\w*|xfail|expectedFailure)\b/,
    offInside: /pytest\.(skip|xfail)\(|\.skipTest\(/,
    offForFile: /^(pytestmark = .*\b(skip|xfail)|pytest\.skip\(|__test__ = False)/m,
  },
  {
    files: /_test\.go$/,
    test: /^func (?<name>(?:Test|Fuzz|Example)\w*)\(/gm,
    ends: /^(?:func|type|var|const) /m,
    offInside: /\.Skip(f|Now)?\(/,
    offForFile: /^\/\/go:build /m,
  },
  {
    files: /\.rs$/,
    test: /(?<lead>(?:#\[ignore[^\n]*\s+)?#\[(?:\w+::)?test\b[^\n]*?\]\s+(?:#\[[^\n]*\]\s+)*)(?:async )?fn (?<name>\w+)/g,
    offBefore: /#\[(ignore|cfg\()/,
  },
  {
    files: /\.(java|kt)$/,
    test: /(?<lead>(?:@(?:Disabled|Ignore)\b[^\n]*\s+)?@(?:Parameterized)?Test\b[^{;]{0,500}?)\b(?:void|fun) (?<name>\w+)/g,
    offBefore: /@(Disabled|Ignore)/,
  },
];

const CHECK = /\b(?:assert\w*|expect|should|raises|t\.(?:Error|Fatal|Fail)\w*|require(?=\.))\b/g;
const IDLE_CHECK = /\bassert(?:\.ok|True|!)?[ (](?:true|True|1)(?=\)|\s*$)|\bexpect\((?:true|\d)\)/gm;

/** A test that is commented out is gone. */
export function withoutComments(path: string, source: string): string {
  const comments = path.endsWith('.py')
    ? /^[ \t]*#.*|(?<=:\n[ \t]+)"""[\s\S]*?"""/gm
    : /^[ \t]*(\/\/(?!go:).*|\/\*[\s\S]*?\*\/)/gm;
  return source.replaceAll('\r\n', '\n').replace(comments, '');
}

export function testsIn(path: string, source: string): DeclaredTest[] {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language) return [];
  const text = withoutComments(path, source);
  const found = [...text.matchAll(language.test)];
  const isFileOff = language.offForFile?.test(text) ?? false;
  return found.map((match, at) => {
    const { lead = '', name = '', group, joined } = match.groups ?? {};
    const rest = text.slice(match.index + match[0].length, found[at + 1]?.index);
    const written = rest.slice(0, language.ends?.exec(rest)?.index);
    const body = written.replace(/\s+/g, '');
    const isGroup = group !== undefined || /^[xf]?(describe|suite)/.test(lead);
    return {
      // A title that is put together reads as a template.
      name: joined ? `${name}\${…}` : name,
      // What closes the last test of a group moves to another when one is added, and formatters change the rest.
      body: body
        .replace(/[;,]/g, '')
        .replaceAll('"', "'")
        .replace(/[})]+$/, ''),
      checks: (written.match(CHECK) ?? []).length - (written.match(IDLE_CHECK) ?? []).length,
      isOff: isFileOff || Boolean(language.offBefore?.test(lead) || language.offInside?.test(body)),
      isOnly: /^f(it|describe)|\.only\b/.test(lead),
      isGroup,
    };
  });
}

export interface TestChanges {
  added: string[];
  changed: string[];
  removed: string[];
  switchedOff: string[];
  /** Those that have lost assertions, unless other tests have gained them. */
  weakened: string[];
  /** Those that are newly the only ones to run. */
  only: string[];
}

/** Over all the changed files together, so that a test that only moved, or has a new name, is kept. */
export function compareTests(before: DeclaredTest[], after: DeclaredTest[]): TestChanges {
  const changes: TestChanges = {
    added: [],
    changed: [],
    removed: [],
    switchedOff: [],
    weakened: [],
    only: [],
  };
  const left = new Set(after);
  const pairs = new Map<DeclaredTest, DeclaredTest>();
  // The best matches first, since two tests may share a name.
  const likenesses = [
    ({ name, body }: DeclaredTest) => `${name} ${body}`,
    ({ name }: DeclaredTest) => name,
    ({ body }: DeclaredTest) => body,
  ];
  for (const keyOf of likenesses) {
    const waiting = new Map<string, DeclaredTest[]>();
    for (const test of left) waiting.set(keyOf(test), [...(waiting.get(keyOf(test)) ?? []), test]);
    for (const test of before) {
      const match = pairs.has(test) ? undefined : waiting.get(keyOf(test))?.shift();
      if (match && left.delete(match)) pairs.set(test, match);
    }
  }
  for (const test of before) {
    const now = pairs.get(test);
    if (now?.isOnly && !test.isOnly) changes.only.push(now.name);
    if (now?.isOff && !test.isOff) changes.switchedOff.push(now.name);
    else if (test.isGroup) continue;
    else if (!now) changes.removed.push(test.name);
    else if (now.body !== test.body) changes.changed.push(now.name);
  }
  const total = (tests: DeclaredTest[]): number => tests.reduce((sum, { checks }) => sum + checks, 0);
  const isSplit = total(after) >= total(before);
  for (const [test, now] of pairs)
    if (!test.isGroup && now.checks < test.checks && (!isSplit || now.checks === 0))
      changes.weakened.push(now.name);
  for (const { name, isGroup, isOnly } of left) {
    if (isOnly) changes.only.push(name);
    if (!isGroup) changes.added.push(name);
  }
  return changes;
}

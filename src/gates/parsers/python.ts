// Python. The bundled grammar knows the newest syntax and misreads some of the rest; the machine's interpreter
// is exact and may be older than the project's. So neither is believed beyond what it can know.
import { parser } from '@lezer/python';
import { execa } from 'execa';
import type { GateSettings } from '../gate.ts';
import { faultAt, lineAt, type Parsed } from './parsers.ts';

/** It compiles the text and never runs it. */
const COMPILE = `
import ast, json, sys
try:
    compile(sys.stdin.buffer.read().decode(), "file", "exec", getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0))
    print(json.dumps({}))
except SyntaxError as error:
    print(json.dumps({"line": error.lineno or 1, "message": error.msg, "minor": sys.version_info[1]}))
`;
/** What a line looks like that needs at least this minor version of Python 3. */
const NEWER: [minor: number, line: RegExp][] = [
  [10, /^\s*match .*:/],
  [11, /^\s*except\s*\*/],
  [12, /^\s*(type \w+.*=|(async )?def \w+\[|class \w+\[)|\bf["'].*\{[^}]*["'\\]/],
  [14, /\bt["']|^\s*except [\w.]+,/],
];

const STRINGS_AND_COMMENTS = /#.*|("""|''')(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\\r?[\s\S]|[^\\\n])*?\2/g;
const BRACKETED = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}/g;
const HEADER_WITHOUT_COLON = /^[ \t]*(def|class|if|elif|else|for|while|try|except|finally|with)\b[^:\n]*$/m;

export async function parsePython(
  text: string,
  _path: string,
  { machine, temporary }: GateSettings,
): Promise<Parsed> {
  const { error, imports } = readWithGrammar(text);
  const python = machine.find('python3') ?? machine.find('python');
  // Isolated, so that nothing in the project or the environment is imported.
  const options = {
    input: text,
    cwd: temporary,
    env: machine.env,
    extendEnv: false,
    reject: false,
    timeout: 30_000,
  };
  const ran = python && (await execa(python, ['-I', '-S', '-W', 'ignore', '-c', COMPILE], options));
  if (!ran || ran.failed || !ran.stdout.startsWith('{')) {
    return error === undefined ? { imports } : judgeAlone(text, lineAt(text, error));
  }
  const { line, message, minor } = JSON.parse(ran.stdout);
  if (!message) return { imports };
  const source = text.split('\n')[line - 1] ?? '';
  const tooNew = NEWER.some(([needed, pattern]) => minor < needed && pattern.test(source));
  return tooNew
    ? { doubt: `Line ${line} may need a newer Python than this machine's 3.${minor}.` }
    : faultAt(text, line, message);
}

/** The grammar alone has found an error. It stands only if it is of a kind that no valid file has. */
function judgeAlone(text: string, line: number): Parsed {
  const code = text.replace(STRINGS_AND_COMMENTS, (found) => (found.startsWith('#') ? '' : '0'));
  let flat = code.replace(/\\\r?\n/g, ' ');
  for (let before = ''; before !== flat; ) [before, flat] = [flat, flat.replace(BRACKETED, ' 0 ')];
  if (/[()[\]{}]/.test(flat)) return faultAt(text, line, 'A bracket has no partner.');
  if (HEADER_WITHOUT_COLON.test(flat)) return faultAt(text, line, 'A colon is missing.');
  return { doubt: `Line ${line} may be wrong, and there is no Python on this machine to say.` };
}

function readWithGrammar(text: string): { error?: number; imports: string[] } {
  const read: { error?: number; imports: string[] } = { imports: [] };
  let tries = 0;
  parser.parse(text.endsWith('\n') ? text : `${text}\n`).iterate({
    enter({ type, from, to }) {
      if (type.isError) read.error ??= from;
      if (type.name === 'TryStatement') tries++;
      if (type.name !== 'ImportStatement' || tries > 0) return;
      const relative = /^from\s+(\.+\w[\w.]*)/.exec(text.slice(from, to))?.[1];
      if (relative) read.imports.push(relative);
    },
    leave({ type }) {
      if (type.name === 'TryStatement') tries--;
    },
  });
  return read;
}

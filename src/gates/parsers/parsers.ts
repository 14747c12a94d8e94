// Which parser reads which file. Each is loaded when the first file of its kind comes by.
import type { GateSettings } from '../gate.ts';

export interface Parsed {
  /** Why it does not parse. */
  fault?: string;
  /** Why no verdict can be given. */
  doubt?: string;
  /** The relative imports, as written. */
  imports?: string[];
}

export type Parser = (text: string, path: string, settings: GateSettings) => Parsed | Promise<Parsed>;

const shell = async (): Promise<Parser> => (await import('./shell.ts')).parseShell;
const PARSERS: [RegExp, () => Promise<Parser>][] = [
  [/\.([cm]?[jt]s|[jt]sx)$/i, async () => (await import('./script.ts')).parseScript],
  [/\.(jsonc?|webmanifest|ipynb)$/i, async () => (await import('./json.ts')).parseJson],
  [/\.ya?ml$/i, async () => (await import('./yaml.ts')).parseYaml],
  [/\.toml$/i, async () => (await import('./toml.ts')).parseToml],
  [/\.css$/i, async () => (await import('./css.ts')).parseCss],
  [/\.html?$/i, async () => (await import('./html.ts')).parseHtml],
  [/\.pyi?$/i, async () => (await import('./python.ts')).parsePython],
  [/\.(sh|bash)$/i, shell],
];

/** Jinja, Liquid, Go and ERB tags, which make a file something other than its name says. */
export const TEMPLATE = /\{%[-\s]|(?<![$={])\{\{[-#/]?\s*[\w.$]|<%[=\s-]|<\?php/;
const TEMPLATED = /\.(json|ya?ml|toml|css|html?)$/i;

export function parserFor(
  path: string,
  content: string,
  settings: GateSettings,
): ((text: string) => Promise<Parsed>) | undefined {
  const isShellScript = /^#!.*\b(ba|da)?sh\b/.test(content) && !/\.\w+$/.test(path);
  const load = isShellScript ? shell : PARSERS.find(([pattern]) => pattern.test(path))?.[1];
  if (!load) return undefined;
  return async (text) => {
    const parsed = await (await load())(text, path, settings);
    return parsed.fault && TEMPLATED.test(path) && TEMPLATE.test(text)
      ? { doubt: 'It is a template.' }
      : parsed;
  };
}

/** A fault with its line, and that line's text, since authors count lines badly. */
export function faultAt(text: string, line: number, message: string): Parsed {
  const source = text.split('\n')[line - 1]?.trim().slice(0, 200);
  return { fault: `Line ${line}: ${message}${source ? `\n${source}` : ''}` };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

// Finds the files of rules that a project keeps for coding agents, with what they import, and fits them to a prompt.
import type { Services } from '../engine/ports/services.ts';
import { cut } from '../protocol/text/cut.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import { oneLine, unique } from '../protocol/text/words.ts';
import { fairShare } from './window.ts';

export interface ShownRules {
  text: string;
  /** The rule files that the text holds. Those above the project begin with "../". */
  files: string[];
}

type Reader = Pick<Services, 'project' | 'codec'>;

interface RuleFile {
  path: string;
  text: string;
  /** The folder that it speaks for, with a final slash. */
  folder: string;
  importer?: string;
}

/** A folder has one: the first of these that is there. */
const NAMES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
const MAX_CHARS = 32_000;
const MAX_FILES = 20;
const MAX_DEPTH = 5;
/** Most words that begin with @ are people or packages, and each costs a look. */
const MAX_MENTIONS = 100;
const CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|`[^`\n]*`/gm;
const MENTION = /(?<=^|[\s(*])@([^\s#*()<>,;]{1,300})/g;
/** Even where the person lets seats read one, it does not go into every prompt. */
const ENVIRONMENT_FILE = /(^|\/)\.env(?![-_.](example|sample|template)$)([-_.][^/]*)?$/i;

/** `folders` end in a slash, and come outermost first. The project's own is the empty text. */
export async function rulesOf(
  reader: Reader,
  folders: readonly string[],
  known: readonly string[] = [],
): Promise<ShownRules> {
  const found: RuleFile[] = [];
  for (const folder of folders) {
    const file = await ownFile(reader, folder);
    if (!file || known.includes(file.path)) continue;
    // A project that is read from the folder above it has that folder's rules under both names.
    if (folder === '' && found.at(-1)?.text === file.text) found.pop();
    found.push(file);
  }
  const { files, unread } = await withImports(reader, found.slice(0, MAX_FILES), known);
  const left = [...found.slice(MAX_FILES).map(({ path }) => path), ...unread];
  const share = fairShare(
    files.map(({ text }) => text.length),
    MAX_CHARS,
  );
  return {
    text: paragraphs(
      ...files.map((file) => show(file, share)),
      left.length > 0 && `These rule files are not shown here: ${oneLine(left.join(', '), 1500)}`,
    ),
    files: files.map(({ path }) => path),
  };
}

async function ownFile({ project, codec }: Reader, folder: string): Promise<RuleFile | undefined> {
  for (const path of NAMES.map((name) => folder + name)) {
    const read = await project.readRules(path);
    const text = read.kind === 'file' ? codec.decode(read.bytes) : null;
    if (text?.trim()) return { path, text, folder };
  }
  return undefined;
}

/** Each file is followed by those that it imports. `unread` are imports that are there, and were left out. */
async function withImports(
  { project, codec }: Reader,
  own: RuleFile[],
  known: readonly string[],
): Promise<{ files: RuleFile[]; unread: string[] }> {
  const tried = new Set([...known, ...own.map(({ path }) => path)]);
  const files: RuleFile[] = [];
  const unread: string[] = [];
  let room = MAX_FILES - own.length;

  async function add(file: RuleFile, depth: number): Promise<void> {
    files.push(file);
    for (const mention of mentionsIn(file.text)) {
      const path = resolve(project.prefix, file.path, mention);
      if (path === undefined || tried.has(path)) continue;
      tried.add(path);
      const read = await project.readRules(path);
      if (read.kind === 'missing') continue;
      const isDue = read.kind === 'file' && !ENVIRONMENT_FILE.test(path) && depth < MAX_DEPTH && room > 0;
      const text = isDue ? codec.decode(read.bytes) : null;
      if (text === null) unread.push(path);
      else {
        room--;
        await add({ path, text, folder: file.folder, importer: file.path }, depth + 1);
      }
    }
  }
  for (const file of own) await add(file, 0);
  return { files, unread };
}

function mentionsIn(text: string): string[] {
  const mentions = [...cut(text, 0, MAX_CHARS).replace(CODE, ' ').matchAll(MENTION)];
  return unique(mentions.map(([, path = '']) => path.replace(/[.:!?"']+$/, ''))).slice(0, MAX_MENTIONS);
}

/** As a path from the project, whose place in its repository is `prefix`. Undefined if it leaves the repository. */
function resolve(prefix: string, importer: string, mention: string): string | undefined {
  if (/^([/\\~]|\w+:|$)/.test(mention)) return undefined;
  const parts: string[] = [];
  for (const part of `${prefix}${importer}/../${mention}`.split(/[/\\]/)) {
    if (part === '..' && parts.pop() === undefined) return undefined;
    if (!['..', '.', ''].includes(part)) parts.push(part);
  }
  const home = prefix.split('/').slice(0, -1);
  while (home.length > 0 && home[0] === parts[0]) {
    home.shift();
    parts.shift();
  }
  return '../'.repeat(home.length) + parts.join('/');
}

function show({ path, text, folder, importer }: RuleFile, share: number): string {
  const scope = folder === '' || folder.startsWith('../') ? undefined : folder;
  const rest = path.startsWith('../') ? '' : '; read_file has the rest';
  return paragraphs(
    tagged('project-rules', cut(text, 0, share), { path, for: scope, 'imported-by': importer }),
    share < text.length && `${path} is cut after ${share} of ${text.length} characters${rest}.`,
  );
}

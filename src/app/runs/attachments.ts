// Reads what a person hands over with a request. What cannot be read is refused here, before any paid call.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import type { Project } from '../../engine/ports/project.ts';
import { describeUnread, GENERATED_UNREAD } from '../../protocol/display/unread.ts';
import { GangError } from '../../protocol/problem.ts';
import type { AttachmentSource } from '../../protocol/run/attachments.ts';
import { megabytes } from '../../protocol/size-limits.ts';
import { splitLines } from '../../protocol/text/lines.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { count, listOf } from '../../protocol/text/words.ts';
import { tooLong } from '../../protocol/work/generated.ts';
import { imageType, isPdf, MAX_IMAGE_BYTES, textOfPdf } from '../../tools/media.ts';
import { codec } from '../../workspace/codec.ts';
import { Confinement } from '../../workspace/confine.ts';
import { alikePaths } from '../../workspace/read/alike.ts';
import { expandPath } from '../config/places.ts';
import type { Context } from '../context.ts';
import { uncommittedChanges } from './changes.ts';
import { folderOf } from './folders.ts';
import { describeNamed, Pasted } from './look-up.ts';

export interface Handed {
  label: string;
  content: string | Uint8Array;
  mediaType?: string;
}

/** `path` is given for the whole of a project's file, which seats can read too. */
type Item = Handed & { path?: string };

/** They go into every prompt of the run, so the limit is about what a model's window can spare. */
const MAX_CHARS = 400_000;
const MAX_IMPLICIT_CHARS = 30_000;

const NAMED = 'named, and not sent';
const DIFF_UNSENT = 'Left out for space; git_snapshot with a "path" shows a change, and read_file a new file';

/** Seats can look nothing up where they read another folder than the project. */
export async function readAttachments(
  context: Context,
  sources: AttachmentSource[],
  canLookUp: boolean,
): Promise<Handed[]> {
  const handed: Handed[] = [];
  const pasted = canLookUp ? new Pasted() : undefined;
  const taken = new Set<string>();
  let chars = 0;
  for (const source of sources) {
    const implicit = source.kind === 'path' && source.implicit;
    try {
      const items: Handed[] = [];
      const named: { path: string; text: string }[] = [];
      for await (const { path, ...item } of readSource(context, source, pasted)) {
        if (taken.has(item.label)) continue;
        const text = typeof item.content === 'string' ? item.content : '';
        const isNamed = path !== undefined && pasted?.takesFile(path, text, implicit) === false;
        const size = implicit && isNamed ? 0 : text.length;
        if (implicit && size > MAX_IMPLICIT_CHARS)
          throw refusal(item.label, 'it is too large to send unasked');
        if (chars + size > MAX_CHARS)
          throw refusal(item.label, `attachments may hold ${count(MAX_CHARS, 'character')} in all`);
        chars += size;
        if (isNamed) named.push({ path, text });
        else items.push(item);
      }
      for (const { label } of items) taken.add(label);
      handed.push(...items);
      if (!named[0]) continue;
      const what = named.length === 1 ? named[0].path : count(named.length, 'file');
      handed.push({
        label: `${what} (${implicit ? 'open in the editor; ' : ''}${NAMED})`,
        content: describeNamed(named),
      });
    } catch (error) {
      if (!implicit) throw error;
    }
  }
  return handed;
}

function refusal(name: string, cause: string): GangError {
  return new GangError(
    'usage',
    `${name} cannot be attached: ${cause.replace(/\.$/, '')}.`,
    'Leave it out, or name it in the request so that seats read what they need. Nothing was sent.',
  );
}

async function* readSource(
  context: Context,
  source: AttachmentSource,
  pasted?: Pasted,
): AsyncGenerator<Item> {
  if (source.kind === 'text') {
    yield { label: source.label, content: source.text };
  } else if (source.kind === 'diff') {
    const { files, withheld, unread, generated } = await uncommittedChanges(context);
    const long = tooLong(files.filter(({ path }) => generated.includes(path)));
    const unsent = files
      .filter((file) => !long.includes(file))
      .toSorted((a, b) => a.text.length - b.text.length)
      .filter(({ text }) => pasted?.takes(text) === false);
    const left = new Set([...long, ...unsent]);
    const content = paragraphs(
      files.map((file) => (left.has(file) ? '' : file.text)).join('') ||
        (left.size === 0 && 'There are none.'),
      withheld.length > 0 && `Also changed, and withheld: ${listOf(withheld)}`,
      ...describeUnread([
        ...unread,
        ...long.map(({ path }) => ({ path, why: GENERATED_UNREAD })),
        ...unsent.map(({ path }) => ({ path, why: DIFF_UNSENT })),
      ]),
    );
    yield { label: 'The uncommitted changes', content };
  } else {
    const { project, path, isFolder } = await locate(context, source.path);
    const itemOf = async (file: string, lines?: [number, number]): Promise<Item> => {
      const item = await readFile(project, file, lines);
      return project.root === context.root && !lines && !item.mediaType ? { ...item, path: file } : item;
    };
    if (!isFolder) return yield await itemOf(path, source.lines);
    const inside = (await project.list()).filter((file) => path === '' || file.startsWith(`${path}/`));
    const skipped: string[] = [];
    for (const file of inside) {
      const item = await itemOf(file).catch(() => undefined);
      if (item && !item.mediaType) yield item;
      else skipped.push(file);
    }
    if (inside.length === skipped.length) throw refusal(source.path, 'it holds no text that seats may read');
    if (skipped.length > 0)
      yield {
        label: `Not attached from ${path || 'the folder'}, as they are not text`,
        content: skipped.join('\n'),
      };
  }
}

/** Only a person at this machine may hand over what lies outside the project. */
async function locate(
  context: Context,
  written: string,
): Promise<{ project: Project; path: string; isFolder: boolean }> {
  const given = await meant(expandPath(written, context.host.env, context.root));
  if (!existsSync(given)) throw refusal(written, 'it does not exist');
  const real = realpathSync.native(given);
  const isFolder = statSync(real).isDirectory();
  const path = relative(context.root, real).replaceAll('\\', '/');
  if (!/^\.\.(\/|$)/.test(path) && !isAbsolute(path))
    return { project: folderOf(context, context.root), path, isFolder };
  if (!context.host.authority.includes('roam')) throw refusal(written, 'it is outside the project');
  return { project: folderOf(context, dirname(real)), path: basename(real), isFolder };
}

/** A screenshot's name has a narrow no-break space on macOS, which nobody types. */
async function meant(file: string): Promise<string> {
  if (existsSync(file) || dirname(file) === file) return file;
  const folder = await meant(dirname(file));
  const [alike, other] = existsSync(folder)
    ? await alikePaths(new Confinement(realpathSync.native(folder)), basename(file))
    : [];
  return join(folder, (!other && alike) || basename(file));
}

async function readFile(project: Project, path: string, lines?: [number, number]): Promise<Handed> {
  const read = await project.read(path);
  if (read.kind !== 'file') throw refusal(path, read.kind === 'refused' ? read.reason : 'it does not exist');
  const { bytes } = read;
  const mediaType = imageType(bytes);
  if (mediaType && bytes.length > MAX_IMAGE_BYTES)
    throw refusal(path, `an image may be ${megabytes(MAX_IMAGE_BYTES)} at most`);
  if (mediaType) return { label: path, content: bytes, mediaType };
  const isDocument = isPdf(bytes) || /\.pdf$/i.test(path);
  const text = isDocument ? (await textOfPdf(bytes))?.trim() || null : codec.decode(bytes);
  if (text === null)
    throw refusal(
      path,
      isDocument
        ? 'no text can be read from it, as happens with a scan or a damaged PDF'
        : 'it is not text, a PDF or an image',
    );
  if (!lines) return { label: path, content: text };
  return {
    label: `${path}, lines ${lines.join(' to ')}`,
    content: splitLines(text)
      .slice(lines[0] - 1, lines[1])
      .join(''),
  };
}

// Results that are too long to show are kept whole, and a seat can page through them.
import type { Run } from '../../engine/run.ts';
import { cut } from '../../protocol/text/cut.ts';
import { Masker } from '../../protocol/text/secrets.ts';
import { field } from '../../protocol/tool-spec.ts';
import type { AgentSession } from '../session.ts';
import { bytesOf, roomFor } from '../window.ts';
import type { Tool } from './tool.ts';

const PAGE_BYTES = 30_000;
/** Of the room: what the results of one turn may take together. */
const TURN_SHARE = 0.35;

export function roomForResults(run: Run, seat: string): number {
  return Math.floor(roomFor(run, seat) * TURN_SHARE);
}

export const readOutput: Tool = {
  name: 'read_output',
  effect: 'read',
  spec: {
    description: 'Pages through a result that was too long to show, with the arguments that it gives you.',
    parameters: field.object({ id: field.integer(), from: field.integer() }),
  },
  async use(run, { args, seat, session }) {
    const [id, from] = [Number(args.id), Math.max(0, Math.floor(Number(args.from)) || 0)];
    const hash = session.longResults[id - 1];
    if (!hash)
      return {
        ok: false,
        text: 'There is no such result. Use: read_output {"id": 1, "from": 0}, as a long result tells you.',
      };
    const text = (await run.text(hash)) ?? '';
    if (from >= text.length) return { ok: false, text: `That result has only ${text.length} characters.` };
    return {
      ok: true,
      text: pageOf(session, text, id, from, Math.min(PAGE_BYTES, roomForResults(run, seat))),
    };
  },
};

/** Tells a seat how to page through all of a command's output. */
export function describeWhole(session: AgentSession, hash: string): string {
  return `${request(session, keepLong(session, hash), 0)} shows all of its output.`;
}

function request({ calling }: AgentSession, id: number, from: number): string {
  return `${calling === 'text' ? 'SKILL: ' : ''}read_output {"id": ${id}, "from": ${from}}`;
}

function keepLong(session: AgentSession, hash: string): number {
  return session.longResults.indexOf(hash) + 1 || session.longResults.push(hash);
}

/** The first page of a result that is larger than `bytes`. It is masked first, since a cut could hide a credential's name. */
export async function firstPage(
  run: Run,
  key: string,
  session: AgentSession,
  whole: string,
  bytes: number,
): Promise<string> {
  const text = new Masker(run.salt).mask(whole);
  const hash = await run.step(key, null, async ({ blobs, concealKeys }) =>
    blobs.put(await concealKeys(text)),
  );
  return pageOf(session, text, keepLong(session, hash), 0, bytes);
}

function pageOf(session: AgentSession, text: string, id: number, from: number, bytes: number): string {
  const onward = (next: number): string =>
    `\n[${text.length - next} more characters. ${request(session, id, next)} shows them.]`;
  const most = Math.max(1, bytes - onward(text.length).length - 10);
  const slice = cut(text, from, from + most);
  let page = cut(slice, 0, Math.floor(slice.length * Math.min(1, most / bytesOf(slice))));
  if (from + page.length >= text.length) return page;
  // At the end of a line, unless that would waste much of the page.
  if (page.lastIndexOf('\n') > page.length / 2) page = page.slice(0, page.lastIndexOf('\n') + 1);
  return page + onward(from + page.length);
}

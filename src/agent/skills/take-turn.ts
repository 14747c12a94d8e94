// Carries out the tool calls, or the blocks and SKILL lines, of one reply, in the order written. Each result goes back as data.
import type { CallAnswer, Message } from '../../engine/ports/seats.ts';
import type { SkillResult } from '../../engine/ports/skills.ts';
import type { Run } from '../../engine/run.ts';
import { cut } from '../../protocol/text/cut.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { oneLine, unique } from '../../protocol/text/words.ts';
import type { Action } from '../../replies/actions.ts';
import type { Reply } from '../../replies/reply.ts';
import { ACTION_SKILLS, actionsFor } from '../../replies/skill-actions.ts';
import type { AgentTask } from '../task.ts';
import { bytesOf, fairShare } from '../window.ts';
import { firstPage, roomForResults } from './read-output.ts';
import { toolNamed } from './registry.ts';

type Task = AgentTask<unknown>;
type Request = Extract<Action, { kind: 'skill' }> & { key: string };

/** Blocks, and the skills that are written after them. */
interface Part {
  blocks: Action[];
  requests: Request[];
}

const MAX_SKILLS_PER_TURN = 16;
/** Each edit is a call of its own. */
const MAX_CALLS_PER_TURN = 100;
const MAX_NOTED_CHARS = 2000;
const MAX_REMARK_CHARS = 300;
const TAKEN: SkillResult = { ok: true, text: 'Taken as the action that it stands for.' };
const NOT_RUN: SkillResult = { ok: false, text: 'Not run, because a change before it was not staged.' };
const TOO_MANY: SkillResult = {
  ok: false,
  text: `Not run; the limit is ${MAX_CALLS_PER_TURN} calls a turn.`,
};

export async function takeTurn(run: Run, task: Task, reply: Reply): Promise<Omit<Message, 'role'>> {
  const { seat, session } = task;
  const remark = oneLine(reply.answer, MAX_REMARK_CHARS);
  if (remark) run.note('remark', { type: 'seat.remarked', seat, package: task.package, text: remark });
  const results: Promise<[Request, SkillResult]>[] = [];
  const complaints: string[] = [];
  const done: [Request, SkillResult][] = [];
  // In the order written, whichever read ends first, or a replay would differ.
  const settle = async (): Promise<void> => {
    for (const [request, result] of await Promise.all(results.splice(0))) {
      done.push([request, result]);
      if (result.sighting) session.see(result.sighting);
    }
  };
  let hasBlocks = false;
  let isUnstaged = false;
  for (const [index, { blocks, requests }] of partsOf(reply.actions, task).entries()) {
    const flaws = index === 0 ? reply.flaws : [];
    if (task.keep && blocks.length + flaws.length > 0) {
      await settle();
      const scope = hasBlocks ? run.scope(`part:${index + 1}`) : run;
      const complaint = await task.keep({ ...reply, actions: blocks, flaws }, scope);
      if (complaint) complaints.push(complaint);
      [hasBlocks, isUnstaged] = [true, complaint !== undefined];
    }
    for (const [place, request] of requests.entries()) {
      const isRead = (toolNamed(request.name, task.tools)?.effect ?? 'read') === 'read';
      // Each change that a call makes stands alone, but a command would run on the wrong files.
      const isChange = request.id !== undefined && ACTION_SKILLS.includes(request.name);
      const refusal =
        place >= MAX_CALLS_PER_TURN
          ? TOO_MANY
          : isUnstaged && !isRead && !isChange && run.format > 1 && NOT_RUN;
      if (!isRead) await settle();
      const result = refusal ? Promise.resolve(refusal) : use(run, task, request);
      results.push(result.then((value) => [request, value]));
      if (!isRead && !(await result).ok) isUnstaged ||= isChange;
    }
  }

  await settle();
  const share = fairShare(
    done.map(([, { text }]) => bytesOf(text)),
    roomForResults(run, seat),
  );
  const shown: string[] = [];
  const answers: CallAnswer[] = [];
  for (const [{ key, id, name, args }, { ok, text, image }] of done) {
    const isWhole = bytesOf(text) <= share;
    const page = isWhole ? text : await firstPage(run, `${key}/long`, session, text, share);
    if (id === undefined)
      shown.push(tagged('skill-result', page, { skill: name, status: ok ? 'ok' : 'refused' }));
    else answers.push({ id, name, ok, text: page, images: image && [image] });
    session.steps.push(oneLine(`${name} ${JSON.stringify(args)}`, 160) + (ok ? '' : ' (refused)'));
  }
  for (const [, { sighting, text }] of done)
    if (sighting && bytesOf(text) > share && session.seen.get(sighting.path)?.hash === sighting.hash)
      session.seen.set(sighting.path, { ...sighting, whole: false });

  const skipped = reply.actions.filter(({ kind }) => kind === 'skill').length - done.length;
  const images = done.flatMap(([{ id }, { image }]) => (id === undefined && image) || []);
  const text = paragraphs(
    ...unique(complaints),
    hasBlocks && !isUnstaged && 'Your blocks are staged.',
    ...shown,
    skipped > 0 && `The last ${skipped} requests were not run; the limit is ${MAX_SKILLS_PER_TURN} a turn.`,
  );
  return {
    text,
    images: images.length > 0 ? images : undefined,
    ...(answers.length > 0 && { results: answers }),
  };
}

function partsOf(actions: Action[], task: Task): Part[] {
  const parts: Part[] = [{ blocks: [], requests: [] }];
  let asked = 0;
  for (const action of actions) {
    const last = parts.at(-1) as Part;
    if (action.kind === 'skill') {
      if (++asked <= MAX_SKILLS_PER_TURN || action.id !== undefined)
        last.requests.push({ ...action, key: `skill:${asked}` });
    } else if (last.requests.every((request) => standsForAction(request, task))) last.blocks.push(action);
    else parts.push({ blocks: [action], requests: [] });
  }
  return parts;
}

function standsForAction({ id, name, args }: Request, { keep }: Task): boolean {
  return id === undefined && keep !== undefined && actionsFor(name, args) !== undefined;
}

async function use(run: Run, task: Task, request: Request): Promise<SkillResult> {
  const { seat } = task;
  const { key, name, args } = request;
  const who = { seat, package: task.package, skill: name };
  const asked = JSON.stringify(args, shortened);
  const showing = run.show(key, { kind: 'skill', ...who, text: asked });
  const result = await resultOf(run, task, request).finally(showing.end);
  const { ok, text, source, warning } = result;
  const refusal = ok ? undefined : oneLine(text, MAX_REMARK_CHARS);
  run.note(key, { type: 'skill.used', ...who, args: asked, ok, source, warning, refusal });
  return result;
}

async function resultOf(run: Run, task: Task, request: Request): Promise<SkillResult> {
  const { seat, session, decision } = task;
  const { key, name, args, fault } = request;
  if (fault) return { ok: false, text: fault };
  if (standsForAction(request, task)) return TAKEN;
  if (name === decision?.name)
    return { ok: false, text: 'Not taken. Call it alone, once you have read the other results.' };
  return (await toolNamed(name, task.tools)?.use(run, { key, name, args, seat, session })) ?? unknown(name);
}

/** The reply holds them whole, and a file's text in each event would make the log slow to read. */
function shortened(_name: string, value: unknown): unknown {
  return typeof value === 'string' && value.length > MAX_NOTED_CHARS
    ? `${cut(value, 0, MAX_NOTED_CHARS)}…`
    : value;
}

function unknown(name: string): SkillResult {
  const what = ACTION_SKILLS.includes(name.toLowerCase())
    ? `${name} is not available in that form here.`
    : `There is no skill named ${name}.`;
  return { ok: false, text: `${what} Use those that you were told of.` };
}

// One seat's turn: it may use skills, and is sent back a bounded number of times until its reply is usable.
import type { Call, Message, SeatResult } from '../engine/ports/seats.ts';
import type { SkillRequest } from '../engine/ports/skills.ts';
import type { Run } from '../engine/run.ts';
import { paragraphs, tagged } from '../protocol/markup.ts';
import type { SeatFailure } from '../protocol/seats.ts';
import type { Reading } from '../replies/reading.ts';
import { parseReply, type Reply } from '../replies/reply.ts';
import type { Desk } from './desk.ts';

export interface Question<T> extends Omit<Call, 'messages' | 'model'> {
  prompt: string;
  desk: Desk;
  /** How often an unusable reply is sent back. */
  corrections: number;
  /** Reads a final reply. It may give up on the seat by returning a miss. */
  read(reply: Reply, run: Run): Promise<Reading<T> | Missed> | Reading<T>;
  /** Takes in a reply that also asks for skills, and returns what to tell the seat about it. */
  keep?(reply: Reply, run: Run): Promise<string | undefined>;
}

export interface Miss {
  /** `unusable`: the seat did the work and got it wrong. Otherwise it never did the work. */
  kind: 'unavailable' | 'timeout' | 'stalled' | 'unusable';
  reason: string;
}
export type Missed = { ok: false; miss: Miss };
export type Attempt<T> = { ok: true; value: T } | Missed;

const MAX_SKILL_TURNS = 12;
const MAX_SKILLS_PER_TURN = 16;
const CUT_OFF =
  'Your last reply hit the output limit and was discarded. Send it again, shorter: ' +
  'less explanation, and EDIT in place of whole files where you can.';

export function missed(kind: Miss['kind'], reason: string): Missed {
  return { ok: false, miss: { kind, reason } };
}

export async function ask<T>(run: Run, question: Question<T>): Promise<Attempt<T>> {
  const { seat, role, system } = question;
  let messages: Message[] = [{ role: 'user', text: question.prompt }];
  let corrections = 0;
  let skillTurns = 0;
  let wasCutOff = false;

  for (let turn = 1; ; turn++) {
    const scope = run.scope(`turn:${turn}`);
    const result = await callSeat(scope, { seat, role, package: question.package, system, messages });
    if (!result.ok) {
      const { kind, message } = result.failure;
      if (kind !== 'cut_off' || wasCutOff) return missed(kind === 'timeout' ? kind : 'unavailable', message);
      wasCutOff = true;
      messages = [...messages, { role: 'assistant', text: '(cut off)' }, { role: 'user', text: CUT_OFF }];
      continue;
    }

    const reply = parseReply(result.text);
    const skills = reply.actions.filter((action) => action.kind === 'skill');
    let response: string;
    if (reply.answer === '' && reply.actions.length + reply.flaws.length === 0) {
      return missed('stalled', 'Its reply was empty, or held only reasoning.');
    }
    if (skills.length > 0) {
      if (++skillTurns > MAX_SKILL_TURNS)
        return missed('stalled', `It was still reading after ${MAX_SKILL_TURNS} turns.`);
      response = paragraphs(
        await question.keep?.(reply, scope),
        await useSkills(scope, question, skills),
        skillTurns === MAX_SKILL_TURNS && 'That was your last use of skills. Give your final reply now.',
      );
    } else {
      const reading = await question.read(reply, scope);
      if (!('complaint' in reading)) return reading;
      if (++corrections > question.corrections) return missed('unusable', firstParagraph(reading.complaint));
      scope.note('returned', { type: 'reply.returned', seat, reason: firstParagraph(reading.complaint) });
      response = reading.complaint;
    }
    messages = [...messages, { role: 'assistant', text: result.text }, { role: 'user', text: response }];
  }
}

function firstParagraph(text: string): string {
  return text.split('\n\n', 1)[0] ?? text;
}

/** Every attempt is a call of its own: it is in the audit trail and counts against the limits. */
async function callSeat(run: Run, call: Call): Promise<SeatResult> {
  const failures: SeatFailure[] = [];
  let model: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const result = await run.call(`call:${attempt}`, { ...call, model });
    if (result.ok || result.failure.kind === 'cut_off') return result;
    failures.push(result.failure);
    const retry = await run.step(`retry:${attempt}`, failures, ({ bench }, signal) =>
      bench.retry(call.seat, failures, signal),
    );
    if (!retry) return result;
    model = retry.model;
  }
}

async function useSkills(
  run: Run,
  { desk, seat }: Question<unknown>,
  requests: SkillRequest[],
): Promise<string> {
  const results: string[] = [];
  for (const [index, { name, args }] of requests.slice(0, MAX_SKILLS_PER_TURN).entries()) {
    const key = `skill:${index + 1}`;
    const { ok, text } = await desk.use(run, key, { name, args });
    run.note(key, { type: 'skill.used', seat, skill: name, args: JSON.stringify(args), ok });
    results.push(tagged('skill-result', text, { skill: name, status: ok ? 'ok' : 'refused' }));
  }
  const skipped = requests.length - results.length;
  return paragraphs(
    ...results,
    skipped > 0 && `The last ${skipped} requests were not run; the limit is ${MAX_SKILLS_PER_TURN} a turn.`,
  );
}

// Watching a run, and talking to it.
import { randomUUID } from 'node:crypto';
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import { Steps } from '../../protocol/display/steps.ts';
import { CONTROL } from '../../protocol/operations/control.ts';
import { parseInput } from '../../protocol/operations/input.ts';
import type { TALKING } from '../../protocol/operations/talking.ts';
import { GangError } from '../../protocol/problem.ts';
import type { AttachmentSource } from '../../protocol/run/attachments.ts';
import { replyKind } from '../../protocol/run/reply-kind.ts';
import { isFinal, type RunState } from '../../protocol/run/state.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { readAttachments } from '../runs/attachments.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import { requireKnown } from '../runs/start.ts';
import { decide } from './approvals.ts';
import { control } from './control.ts';
import type { Handlers, Parts } from './handlers.ts';

export const talking: Handlers<keyof typeof TALKING> = {
  async 'run.activity'({ run, after }, { history, feed }) {
    const report = history.report(run);
    const steps = new Steps();
    for (const event of history.events(run).slice(0, report.seq)) steps.add(event);
    return { ...report, steps: steps.all.filter(({ seq }) => seq > after), live: feed.liveOf(run) };
  },

  async 'run.steer'(input, parts) {
    if (await steer(input, parts)) return parts.history.report(input.run);
    throw notWorking(parts.history.state(input.run));
  },

  async 'run.say'({ run, text: typed, package: id, attach }, parts) {
    const { history } = parts;
    const kindNow = (): ReturnType<typeof replyKind> => replyKind(history.report(run));
    const text = kindNow() === 'follow-up' ? typed : paragraphs(typed, await asText(attach, parts));
    // It may stop working before the words get there.
    if (kindNow() === 'steer' && (await steer({ run, text, package: id }, parts))) return history.report(run);
    if (kindNow() === 'answer')
      return decide('answer', { run, text: id ? `For the package ${id}: ${text}` : text }, parts);
    if (kindNow() === 'resume')
      return control['run.resume']({ run, limits: {}, guidance: { text, package: id }, force: false }, parts);
    const { request, backend, roster, seats, commands } = history.state(run).start;
    const input = {
      prompt: typed,
      attach,
      continues: run,
      mode: request.mode === 'direct' ? 'direct' : undefined,
      // Those of a review were named only to read.
      seats: request.mode === 'review' ? undefined : seats,
      backend: backend === 'mock' || roster.some(({ kind }) => kind === 'mock') ? backend : undefined,
      test: commands?.test,
    };
    return control['run.start'](parseInput(CONTROL['run.start'].input, input), parts);
  },
};

/** False if the run is past hearing it. */
async function steer(
  { run, text, package: id }: { run: string; text: string; package?: string },
  { host, history, runner }: Parts,
): Promise<boolean> {
  const { start, packages } = history.state(run);
  requireKnown([id], packages, 'package');
  const words = { id: randomUUID(), text: await new KnownKeys(host, start).conceal(text), package: id };
  await runner.instruct(run, { kind: 'steer', steer: words, by: host.name });
  return history.state(run).steers.includes(words.id);
}

/** What the host only offered, such as the open file, stays behind. */
async function asText(sources: AttachmentSource[], parts: Parts): Promise<string> {
  const named = sources.filter((source) => source.kind !== 'path' || !source.implicit || source.lines);
  const handed = await readAttachments(parts, named, true);
  const picture = handed.find(({ mediaType }) => mediaType);
  if (picture)
    throw new GangError(
      'usage',
      `${picture.label} is an image, which only a new request can take along.`,
      'Nothing was sent. Leave it out, or name its path for a seat to read.',
    );
  return paragraphs(
    ...handed.map(({ label, content }) => tagged('attachment', String(content), { name: label })),
  );
}

function notWorking({ status, pending, start: { run } }: RunState): GangError {
  const next = isFinal(status) ? 'Follow it up' : pending.length > 0 ? 'Answer it' : 'Resume it with them';
  return new GangError(
    'not_open',
    `Your words were not taken, because the run ${run} is not working; its status is "${STATUS_LABELS[status]}".`,
    `${next}: \`gang8 reply ${run} TEXT\`.`,
  );
}

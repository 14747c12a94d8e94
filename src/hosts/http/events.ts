// A run's events as server-sent events. Each has its sequence number as its id, so a client resumes where it left off.
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import type { App } from '../../app/app.ts';
import type { Status } from '../../protocol/events.ts';
import { parseInput } from '../../protocol/input.ts';
import { toProblem } from '../../protocol/problem.ts';
import { SCHEMA_VERSION } from '../../protocol/report.ts';
import { needsPerson } from '../../protocol/state.ts';
import { readQuery, WORKSPACE } from './input.ts';

export const EventsQuery = z.object({
  after: z
    .int()
    .min(0)
    .default(0)
    .describe('The last sequence number that you have. Last-Event-ID overrides it'),
  until: z
    .enum(['end', 'rest'])
    .default('end')
    .describe('With "rest", the stream also closes when the run is paused or needs a person'),
  workspace: WORKSPACE,
});

/** Keeps proxies from closing a quiet stream, and notices a run whose process has died. */
const HEARTBEAT_MS = 10_000;

export async function streamEvents(context: Context, app: App): Promise<Response> {
  const query = readQuery(context.req, EventsQuery.shape);
  const lastId = context.req.header('last-event-id');
  const { after, until } = parseInput(EventsQuery, { ...query, ...(lastId && { after: Number(lastId) }) });
  const { run } = await app.call('run.show', { run: context.req.param('run') ?? '' });
  const isOver = (status: Status): boolean =>
    status !== 'running' && (until === 'rest' || !needsPerson(status));

  return streamSSE(context, async (stream) => {
    const send = (message: Parameters<typeof stream.writeSSE>[0]): Promise<void> => stream.writeSSE(message);
    const queue: { id: string; data: string }[] = [];
    let sent = after;
    let wake = (): void => {};
    const unsubscribe = app.subscribe(run, after, {
      onEvents(events) {
        for (const event of events) queue.push({ id: String(event.seq), data: JSON.stringify(event) });
        wake();
      },
    });
    const heartbeat = setInterval(() => void stream.write(':\n\n').then(wake), HEARTBEAT_MS);
    stream.onAbort(() => wake());
    try {
      while (!stream.aborted) {
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        for (const message of queue.splice(0)) {
          await send(message);
          sent = Number(message.id);
        }
        const report = await app.call('run.show', { run });
        if (sent >= report.seq && isOver(report.status))
          return await send({ event: 'end', data: JSON.stringify(report) });
        await woken;
      }
    } catch (error) {
      await send({
        event: 'end',
        data: JSON.stringify({ schema_version: SCHEMA_VERSION, error: toProblem(error) }),
      });
    } finally {
      clearInterval(heartbeat);
      unsubscribe();
    }
  });
}

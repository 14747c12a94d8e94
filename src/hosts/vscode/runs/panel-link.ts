// The editor's end of the line to one run panel. Each event crosses it once.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import {
  type FromPanel,
  PANEL_ACTIONS,
  sketchOf,
  type ToPanel,
} from '../../../protocol/display/panel-messages.ts';
import type { ReceiptLine } from '../../../protocol/display/receipt.ts';
import type { RunEvent } from '../../../protocol/run/events.ts';
import type { Live } from '../../../protocol/run/live.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { sumSpending } from '../../../protocol/usage/spending.ts';
import type { Contributions } from '../api/contributions.ts';
import { extrasFor } from '../api/extras.ts';
import { watchFindings } from '../findings/watch.ts';
import { SEAL } from '../ui/commands.ts';
import { editorHint } from '../ui/hints.ts';
import { reporting } from '../ui/messages.ts';
import type { Runs } from './runs.ts';

const REST_MS = 60;
/** With more events than this to send, the page gets the report first, and draws it while they are on their way. */
const MANY_EVENTS = 1000;

interface Sources {
  app: App;
  runs: Runs;
  contributions: Contributions;
}

export interface Link extends vscode.Disposable {
  /** A page that is not shown is told once it has loaded. */
  unfold(topic: ReceiptLine['topic'], isShown: boolean): void;
  isWrittenIn(): boolean;
}

export function connect(webview: vscode.Webview, run: string, { app, runs, contributions }: Sources): Link {
  let open = true;
  const events: RunEvent[] = [];
  /** How many of them the page has; undefined until it is ready. */
  let sent: number | undefined;
  let sending = false;
  let stale = false;
  let status = '';
  let shown: RunReport | undefined;
  let held: ToPanel | undefined;
  let isWrittenIn = false;
  const send = (message: ToPanel): unknown => open && webview.postMessage(message);

  /** Another extension may be slow, so its part follows by itself, and only the newest is shown. */
  let extrasAsked = 0;
  const sendExtras = async (report: RunReport): Promise<void> => {
    const turn = ++extrasAsked;
    const extras = await extrasFor(contributions, report);
    if (turn === extrasAsked) send({ kind: 'extras', extras });
  };

  /** Events that come while a report is being made go with the next. */
  const update = (): void => {
    stale = sending;
    if (sending || sent === undefined || events.length === 0) return;
    sending = true;
    void reporting(async () => {
      const report = inEditorWords(await app.call('run.show', { run }));
      status = report.status;
      shown = report;
      const fresh = events.slice(sent, report.seq);
      sent = (sent ?? 0) + fresh.length;
      const head = fresh.length > MANY_EVENTS ? fresh.splice(0, 1) : [];
      if (head.length > 0) await send({ kind: 'update', report, events: await pack(head) });
      send({ kind: 'update', report, events: await pack(fresh) });
      void sendExtras(report);
      setTimeout(() => {
        sending = false;
        if (open && (stale || events.length !== sent)) update();
      }, REST_MS);
    });
  };
  const onEvents = (fresh: RunEvent[]): void => {
    for (const event of fresh) events.push(event);
    update();
  };
  let live: Live[] = [];
  const onLive = (items: Live[]): void => {
    live = items;
    if (sent !== undefined) send({ kind: 'live', items });
  };
  let unsubscribe: (() => void) | undefined;
  void reporting(async () => {
    await app.call('run.show', { run });
    if (open) unsubscribe = app.subscribe(run, 0, { onEvents, onLive });
  });

  const respond = async (message: FromPanel): Promise<unknown> => {
    switch (message.kind) {
      case 'ready':
        // A hidden webview is torn down, and starts from nothing when it is shown again.
        sent = 0;
        isWrittenIn = false;
        if (held) send(held);
        held = undefined;
        onLive(live);
        return update();
      case 'writing':
        isWrittenIn = message.isWriting;
        return;
      case 'event': {
        const event = events[message.seq - 1];
        return event && send({ kind: 'event', event });
      }
      case 'blob':
        return send({ ...message, ...(await app.call('run.blob', { run, hash: message.hash })) });
      case 'spending': {
        const [list, { seats }] = await Promise.all([
          app.call('run.list', {}),
          app.call('seat.list', {}).catch(() => ({ seats: [] })),
        ]);
        return send({
          kind: 'spending',
          spending: sumSpending([
            ...list.runs.flatMap(({ spending }) => spending),
            ...(list.removed_spending ?? []),
          ]),
          seats,
        });
      }
      case 'scores':
        return send({ kind: 'scores', ...(await app.call('score.list', {})) });
      case 'act':
        return (
          PANEL_ACTIONS.includes(message.action) &&
          vscode.commands.executeCommand(`gangOf8.${message.action}`, { ...message.target, run, seal: SEAL })
        );
    }
  };

  const parts = vscode.Disposable.from(
    webview.onDidReceiveMessage((message: FromPanel) => reporting(() => respond(message))),
    watchFindings(app, () => (runs.all.some((other) => other.run === run) ? shown : undefined), update),
    contributions.actions.onDidChange(update),
    contributions.sections.onDidChange(update),
    // A run whose process died has no event to say so.
    runs.onDidChange(
      () =>
        status === 'running' &&
        runs.all.some((other) => other.run === run && other.status !== status) &&
        update(),
    ),
    new vscode.Disposable(() => {
      open = false;
      unsubscribe?.();
    }),
  );
  return {
    dispose: () => parts.dispose(),
    isWrittenIn: () => isWrittenIn,
    unfold(topic, isShown) {
      if (isShown && sent !== undefined) send({ kind: 'unfold', topic });
      else held = { kind: 'unfold', topic };
    },
  };
}

/** In pieces, since other extensions share this thread. */
async function pack(events: RunEvent[]): Promise<Uint8Array> {
  const pieces: string[] = [];
  for (let at = 0; at < events.length; at += MANY_EVENTS) {
    if (at > 0) await nextTurn();
    pieces.push(JSON.stringify(events.slice(at, at + MANY_EVENTS).map(sketchOf)).slice(1, -1));
  }
  return new TextEncoder().encode(`[${pieces.join()}]`);
}

function inEditorWords({ error, degraded, ...report }: RunReport): RunReport {
  return {
    ...report,
    error: error && { ...error, message: editorHint(error.message), hint: editorHint(error.hint) },
    degraded: degraded.map((dropout) => ({ ...dropout, reason: editorHint(dropout.reason) })),
  };
}

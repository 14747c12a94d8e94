// @gang in chat.
import * as vscode from 'vscode';
import type { Listener } from '../../app/feed.ts';
import {
  DEMONSTRATION,
  describeCheck,
  describeEvent,
  describeFinding,
  isProgress,
} from '../../protocol/describe.ts';
import { bullets, paragraphs } from '../../protocol/markup.ts';
import { type Problem, toProblem } from '../../protocol/problem.ts';
import type { RunReport } from '../../protocol/report.ts';
import { describeUsage } from '../../protocol/usage.ts';
import { listOf } from '../../protocol/words.ts';
import { LiveAnswer } from './chat-stream.ts';
import type { Editor } from './editor.ts';
import { watch } from './follow.ts';
import { literal } from './markdown.ts';
import { remedyFor } from './messages.ts';

export function registerChat(editor: Editor, icon: vscode.Uri): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    'gangOf8.chat',
    async (request, _context, stream, token) => {
      try {
        return { metadata: { run: await respond(editor, request, stream, token) } };
      } catch (error) {
        showProblem(stream, toProblem(error));
        return {};
      }
    },
  );
  participant.iconPath = icon;
  return participant;
}

async function respond(
  { projects, reviews }: Editor,
  request: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<string> {
  const app = await projects.current();
  const { run, demonstration } = await app.call('run.start', {
    prompt: request.prompt,
    mode: request.command,
  });
  if (demonstration) stream.markdown(`> ${DEMONSTRATION}\n\n`);
  stream.button({ title: 'Follow or Stop', command: 'gangOf8.showRun', arguments: [{ run }] });

  const answer = new LiveAnswer(stream);
  const listener: Listener = {
    onDelta: (delta) => answer.take(delta),
    onEvents(events) {
      for (const event of events) {
        if (event.type === 'call.finished') answer.flush();
        if (isProgress(event)) stream.progress(literal(describeEvent(event)));
      }
    },
  };
  const report = await watch(app, run, 0, listener, token);
  if (token.isCancellationRequested) return run;

  answer.settle(report.answer ?? '');
  stream.markdown(`${paragraphs(showFiles(report), showEvidence(report))}\n\n`);
  if (report.error) showProblem(stream, report.error);
  for (const button of buttonsFor(report)) stream.button(button);
  if (report.pending?.changeset) await reviews.open(run);
  return run;
}

function showFiles({ files }: RunReport): string {
  return bullets(
    files.map(({ change, path, from }) => literal(`${change} ${from ? `${from} → ` : ''}${path}`)),
  );
}

function showEvidence({ authors, check, degraded, usage }: RunReport): string {
  const notes = [
    ...(check?.findings.map(describeFinding) ?? []),
    ...(check?.caveats ?? []),
    ...degraded.map(({ seat, reason }) => `${seat} dropped out: ${reason}`),
  ];
  const credits = [
    authors.length > 0 && literal(`Written by ${listOf(authors)}`),
    check && `**${literal(describeCheck(check))}**`,
    literal(describeUsage(usage)),
  ];
  return paragraphs(
    credits.filter(Boolean).join(' · '),
    bullets(notes.map((note) => literal(note).replaceAll('\n', ' '))),
  );
}

function buttonsFor({ run, pending, resumable }: RunReport): vscode.Command[] {
  const button = (title: string, name: string): vscode.Command => ({
    title,
    command: `gangOf8.${name}`,
    arguments: [{ run, changeset: pending?.changeset }],
  });
  if (pending)
    return [
      button('Review', pending.changeset ? 'review' : 'showRun'),
      button('Approve', 'approve'),
      button('Deny', 'deny'),
    ];
  return resumable ? [button('Resume', 'resume')] : [];
}

function showProblem(stream: vscode.ChatResponseStream, { code, message, hint }: Problem): void {
  stream.markdown(`${paragraphs(literal(message), literal(hint))}\n\n`);
  for (const remedy of remedyFor(code)) stream.button(remedy);
}

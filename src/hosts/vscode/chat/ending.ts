// How every chat answer ends: what it changes, what it waits for, who wrote and checked it, and what it cost.
import type * as vscode from 'vscode';
import { type Choice, choicesFor } from '../../../protocol/display/choices.ts';
import { STATUS_LABELS } from '../../../protocol/display/describe.ts';
import {
  actionsOn,
  describeFinding,
  FINDING_ACTIONS,
  isOpen,
  listFindings,
} from '../../../protocol/display/findings.ts';
import { type BackedLine, detailBeside } from '../../../protocol/display/receipt.ts';
import { gapWarning } from '../../../protocol/display/review-gaps.ts';
import type { Problem } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import type { Pending } from '../../../protocol/run/request.ts';
import { describeDropouts } from '../../../protocol/seats.ts';
import { bullets, paragraphs } from '../../../protocol/text/markup.ts';
import { describeUsage } from '../../../protocol/usage/usage.ts';
import { describeCard } from '../../../protocol/work/command.ts';
import { SEAL } from '../ui/commands.ts';
import { editorHint } from '../ui/hints.ts';
import { codeBlock, literal, literalLine, seatMarkdown, wrappedCode } from '../ui/markdown.ts';
import { remedyFor } from '../ui/messages.ts';
import { receiptMarkdown } from '../ui/receipt.ts';
import { runLinks } from './run-links.ts';

export function showEnding(stream: vscode.ChatResponseStream, report: RunReport): void {
  const { files, pending, error, gates } = report;
  const changes = bullets(
    files.map(({ change, path, from }) => literal(`${change} ${from ? `${from} → ` : ''}${path}`)),
  );
  stream.markdown(
    `${paragraphs(changes, pending !== null && showRequest({ ...pending, detail: detailBeside(pending.detail, gates) }))}\n\n`,
  );
  if (error) showProblem(stream, error);
  stream.markdown('---\n\n');
  if (report.check) stream.markdown(receiptMarkdown(report, (line) => openFindings(line, report)));
  stream.markdown(`${showNotes(report)}\n\n`);
  const lasting = [
    ...(report.resumable ? ['resume' as const] : []),
    ...(files.length > 0 ? ['showChangeSoFar' as const] : []),
  ];
  if (lasting.length > 0) stream.markdown(runLinks(report.run, lasting));
  for (const button of buttonsFor(report)) stream.button(button);
}

export function showProblem(stream: vscode.ChatResponseStream, { code, message, hint }: Problem): void {
  stream.markdown(`${paragraphs(literal(editorHint(message)), literal(editorHint(hint)))}\n\n`);
  for (const remedy of remedyFor(code)) stream.button(remedy);
}

function showRequest(pending: Pending): string {
  const { title, detail, card, changeset } = pending;
  if (changeset)
    return paragraphs(
      `**${literal(title)}?**`,
      detail && seatMarkdown(detail),
      '*Reply here to have it revised.*',
    );
  const [command, ...facts] = card ? describeCard(card) : [];
  return paragraphs(
    `**${literal(title)}**`,
    command && wrappedCode(command[1]),
    bullets(facts.map(([label, text]) => `**${label}:** ${literal(text)}`)),
    card?.script && `${literal(card.script.path)}:\n${codeBlock(card.script.content)}`,
    detail && seatMarkdown(detail),
    choicesFor(pending).reply && '*You can reply here.*',
  );
}

function openFindings({ findings }: BackedLine, { error }: RunReport): string[] {
  const open = findings.filter(isOpen).map(({ finding }) => describeFinding(finding));
  return open.filter((finding) => !error?.message.includes(finding));
}

function showNotes(report: RunReport): string {
  const { attachments, status, check, degraded, warnings, usage } = report;
  const notes = [
    ...describeDropouts(degraded).map(editorHint),
    ...warnings,
    ...(attachments.length > 0 ? [`Given: ${attachments.join('; ')}`] : []),
  ];
  const word = check ? gapWarning(report) : STATUS_LABELS[status];
  const standing = [word && `**${word}**`, literal(describeUsage(usage))];
  return paragraphs(...notes.map(literalLine), standing.filter(Boolean).join(' · '));
}

/** With more than one, each has its button in the run panel. */
function keepButton(report: RunReport): Choice[] {
  const [only, another] = listFindings(report).filter((listed) =>
    actionsOn(listed, report).includes('keepTest'),
  );
  return only && !another
    ? [{ action: 'keepTest', label: FINDING_ACTIONS.keepTest, finding: only.number }]
    : [];
}

function buttonsFor(report: RunReport): vscode.Command[] {
  const { run, pending, resumable, conclusion } = report;
  const seen = pending?.changeset ? { changeset: pending.changeset } : { id: pending?.id };
  const choices = pending
    ? choicesFor(pending).buttons
    : resumable
      ? [{ action: 'resume', label: 'Resume' }]
      : [];
  const next =
    conclusion?.actions.length && !pending ? [{ action: 'actOnPlan', label: 'Start as a Goal' }] : [];
  return [...choices, ...keepButton(report), ...next, { action: 'showRun', label: 'Details' }].map(
    ({ action, label, ...target }) => ({
      title: label,
      command: `gangOf8.${action}`,
      arguments: [{ run, ...seen, ...target, ...('allSandboxed' in target && { seal: SEAL }) }],
    }),
  );
}

// What the coordinator has to say inside a review: a summary at the first change, and each finding at its line.
import * as vscode from 'vscode';
import { describeOrigin } from '../../../protocol/display/credits.ts';
import { DEMONSTRATION, describeWarnings, STATUS_LABELS } from '../../../protocol/display/describe.ts';
import { evidenceFor } from '../../../protocol/display/evidence.ts';
import { describeSince, isOpen, type Listed, listFindings } from '../../../protocol/display/findings.ts';
import { detailBeside } from '../../../protocol/display/receipt.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { describeDropouts } from '../../../protocol/seats.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { listOf } from '../../../protocol/text/words.ts';
import { describeBit, type FileChange } from '../../../protocol/work/changeset.ts';
import { type Tie, tieOf } from '../findings/finding-threads.ts';
import { editorHint } from '../ui/hints.ts';
import { codeBlock, literal, literalLine, seatMarkdown } from '../ui/markdown.ts';
import { receiptMarkdown } from '../ui/receipt.ts';

/** One without a path, or about a deleted file, goes at the first change. */
export interface ReviewNote {
  path?: string;
  line?: number;
  author: string;
  label: string;
  body: vscode.MarkdownString;
  /** A comment of its own above the body. */
  preface?: vscode.MarkdownString;
  finding?: Tie;
}

const RANKS = { P1: 'P1: must be fixed', P2: 'P2: should be fixed', P3: 'P3: worth knowing' };

export function reviewNotes(report: RunReport): ReviewNote[] {
  const { check, gates, pending, demonstration } = report;
  if (!check) return [];
  const [origin, detail] = [describeOrigin(report), detailBeside(pending?.detail, gates)];
  const body = receiptMarkdown(report).appendMarkdown(
    paragraphs(
      demonstration && `**${DEMONSTRATION}**`,
      ...dropoutsOf(report).map(literalLine),
      origin && literalLine(`This run was ${origin}.`),
    ),
  );
  // The detail may quote a seat, so it stays out of the receipt, whose links are trusted.
  const preface = detail ? new vscode.MarkdownString(seatMarkdown(detail)) : undefined;
  return [
    { author: 'Gang of 8', label: labelOf(report), preface, body },
    ...listFindings(report)
      .filter(isOpen)
      .map((listed) => findingNote(listed, report)),
    ...listFindings(report).flatMap((listed) => fixedNote(listed, report)),
    ...report.files.flatMap(bitNote),
  ];
}

/** Only for as long as its test can be kept. Its line is of an earlier version. */
function fixedNote(listed: Listed, report: RunReport): ReviewNote[] {
  const { path, claim, test, seat, seats = [seat] } = listed.finding;
  const finding = tieOf(listed, report);
  if (listed.state !== 'fixed' || finding.actions.length === 0) return [];
  const body = paragraphs(
    seatMarkdown(claim),
    literal(`Its test, ${test?.path}, failed before the repair and passes now.`),
  );
  return [
    {
      path,
      finding,
      author: listOf(seats),
      label: 'Confirmed and fixed',
      body: new vscode.MarkdownString(body),
    },
  ];
}

/** A diff of two texts cannot show it. */
function bitNote(file: FileChange): ReviewNote[] {
  const bit = describeBit(file);
  if (!bit) return [];
  const body = new vscode.MarkdownString(literal(`${file.path} is ${bit}.`));
  return [{ path: file.path, line: 1, author: 'Gang of 8', label: 'Permissions', body }];
}

/** The summary for a diff that has no line to put it on. */
export function summaryLine(report: RunReport): string {
  const { pending, gates, receipt } = report;
  const lines = receipt.map(({ text }) => text);
  return [`${labelOf(report)}.`, detailBeside(pending?.detail, gates), ...lines, ...dropoutsOf(report)]
    .filter(Boolean)
    .join(' ');
}

/** In a narrow editor the title bar's buttons cover the tab, and its warnings with it. */
function labelOf(report: RunReport): string {
  const warnings = describeWarnings({ ...report, demonstration: false });
  return [...warnings, report.pending?.title ?? STATUS_LABELS[report.status]].join(' · ');
}

function dropoutsOf({ degraded }: RunReport): string[] {
  return describeDropouts(degraded).map(editorHint);
}

function standingOf({ finding: { severity, fate, now }, state }: Listed): string {
  if (state === 'fixedSince') return `Fixed: ${severity}`;
  const news = fate ? 'Fix started · ' : now?.changed ? 'Changed · ' : '';
  return `${news}${RANKS[severity]}${state === 'minor' ? '' : `, ${state}`}`;
}

export function findingNote(listed: Listed, report: RunReport): ReviewNote {
  const { finding, state } = listed;
  const since = describeSince(finding);
  const { path, line, claim, quote, grounded, trial, seat, seats = [seat], also = [] } = finding;
  const quoted =
    quote &&
    paragraphs(
      grounded
        ? finding.now?.changed
          ? 'The line as it was reviewed:'
          : 'Quoted line, found in the file:'
        : '**Its quote was not found**, so it may be mistaken:',
      codeBlock(quote),
    );
  return {
    path,
    line,
    finding: tieOf(listed, report),
    author: listOf(seats),
    label: `${standingOf(listed)}${path ? ` (${path})` : ''}`,
    body: new vscode.MarkdownString(
      paragraphs(
        since && `**${literal(since)}**`,
        seatMarkdown(claim),
        ...also.map((other) => seatMarkdown(`**${other.seat} adds:** ${other.claim}`)),
        trial && state !== 'fixedSince' && `**${literal(trial)}**`,
        quoted,
        ...evidenceFor(finding).flatMap(({ title, text = '' }) => [`${literal(title)}:`, codeBlock(text)]),
      ),
    ),
  };
}

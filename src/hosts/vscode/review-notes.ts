// What the coordinator has to say inside a review: warnings on top, and each finding at its line.

import * as vscode from 'vscode';
import { type Finding, gateNotices } from '../../protocol/check.ts';
import { describeAuthors, describeOrigin } from '../../protocol/credits.ts';
import { DEMONSTRATION, describeCheck, describeGates, testsWarning } from '../../protocol/describe.ts';
import { bullets, paragraphs } from '../../protocol/markup.ts';
import type { RunReport } from '../../protocol/report.ts';
import { describeDropouts } from '../../protocol/seats.ts';
import { listOf } from '../../protocol/words.ts';
import { editorHint } from './hints.ts';
import { codeBlock, literal, literalLine, seatMarkdown } from './markdown.ts';

/** One without a path, or about a deleted file, goes at the top of the first file. */
export interface ReviewNote {
  path?: string;
  line?: number;
  author: string;
  label: string;
  body: vscode.MarkdownString;
}

const RANKS = { P1: 'P1: must be fixed', P2: 'P2: should be fixed', P3: 'P3: worth knowing' };

export function reviewNotes(report: RunReport): ReviewNote[] {
  const { check, gates, pending, degraded, demonstration } = report;
  if (!check) return [];
  const cautions = [...gateNotices(gates), ...check.caveats, ...describeDropouts(degraded).map(editorHint)];
  const summary = paragraphs(
    demonstration && `**${DEMONSTRATION}**`,
    literal(
      [
        describeAuthors(report),
        describeOrigin(report),
        gates.length > 0 && describeGates(gates),
        pending?.title,
      ]
        .filter(Boolean)
        .join(' · '),
    ),
    bullets(cautions.map(literalLine)),
    pending?.detail && seatMarkdown(pending.detail),
  );
  // In a narrow editor the title bar's buttons cover the tab, and its warnings with it.
  const label = [testsWarning(gates), describeCheck(check)].filter(Boolean).join(' · ');
  return [
    { author: 'Gang of 8', label, body: new vscode.MarkdownString(summary) },
    ...check.findings.map(findingNote),
  ];
}

export function findingNote({
  severity,
  path,
  line,
  claim,
  quote,
  grounded,
  trial,
  output,
  seat,
  seats = [seat],
  also = [],
}: Finding): ReviewNote {
  const evidence =
    quote &&
    paragraphs(
      grounded
        ? 'It quotes this, which is really there:'
        : '**Its quote was not found**, so it may be mistaken:',
      codeBlock(quote),
    );
  return {
    path,
    line,
    author: listOf(seats),
    label: `${RANKS[severity]}${path ? ` (${path})` : ''}`,
    body: new vscode.MarkdownString(
      paragraphs(
        seatMarkdown(claim),
        ...also.map((other) => seatMarkdown(`**${other.seat} adds:** ${other.claim}`)),
        evidence,
        trial && `**${literal(trial)}**`,
        output && codeBlock(output),
      ),
    ),
  };
}

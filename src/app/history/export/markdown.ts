// A run for people: what was asked, what came of it, and then everything that was said on the way.
import { describeOrigin } from '../../../protocol/display/credits.ts';
import { DEMONSTRATION, describeEvent, STATUS_LABELS } from '../../../protocol/display/describe.ts';
import { type Exhibit, evidenceFor, evidenceOf, hasEvidence } from '../../../protocol/display/evidence.ts';
import { describeFinding } from '../../../protocol/display/findings.ts';
import { receiptOf } from '../../../protocol/display/receipt.ts';
import { decisionMarkdown } from '../../../protocol/run/decision-record.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { describeDropouts } from '../../../protocol/seats.ts';
import { bullets, fenceFor, paragraphs } from '../../../protocol/text/markup.ts';
import { describeUsage } from '../../../protocol/usage/usage.ts';
import { codec } from '../../../workspace/codec.ts';
import { readableDiff } from '../diffs.ts';
import type { Pieces, Stored } from './stored.ts';

export async function* asMarkdown(stored: Stored): Pieces {
  const { report, events, decisions, blobs, trimmed } = stored;
  const { run, title, prompt, answer, conclusion, files } = report;
  const sections: (string | false)[] = [
    `# Run ${run}: ${plain(title)}`,
    bullets(factsOf(report).map(plain)),
    `## Request\n\n${fenced(prompt)}`,
    answer ? `## Answer\n\n${fenced(answer, 'markdown')}` : false,
    section(
      'Check',
      report.receipt.map(({ text }) => text),
    ),
    evidenceSection(report),
    ...(conclusion?.dissent ?? []).map(({ seat, text }) => `## Dissent of ${plain(seat)}\n\n${fenced(text)}`),
    ...decisions.map((decision) => `## Decision\n\n${fenced(decisionMarkdown(decision), 'markdown')}`),
    files.length > 0 && `## Change\n\n${fenced(await readableDiff(files, blobs), 'diff')}`,
    section(
      'Timeline',
      events
        .filter(({ type }) => type !== 'step.finished')
        .map((event) => `${event.at} ${describeEvent(event)}`),
    ),
  ];
  yield `${paragraphs(...sections)}\n\n`;
  if (!trimmed) yield* transcriptOf(stored);
}

/** A message that several calls were sent is given once. */
async function* transcriptOf({ events, blobs }: Stored): Pieces {
  const givenAt = new Map<string, number>();
  const message = async (label: string, hash: string, seq: number): Promise<string> => {
    const earlier = givenAt.get(hash);
    if (earlier) return `${label}: as in event ${earlier}.\n\n`;
    givenAt.set(hash, seq);
    return `${label}:\n\n${fenced(codec.decode(await blobs.get(hash)) ?? '(not text)')}\n\n`;
  };
  yield '## Transcript\n\n';
  for (const event of events) {
    if (event.type !== 'call.started' && event.type !== 'call.finished') continue;
    yield `### Event ${event.seq}: ${plain(describeEvent(event))}\n\n`;
    if (event.type === 'call.finished') {
      if (event.reply) yield await message('Reply', event.reply, event.seq);
      if (event.turn) yield await message('Its calls, and the reply as it came', event.turn, event.seq);
      continue;
    }
    yield event.after
      ? 'It continues its conversation.\n\n'
      : await message('Instructions', event.system, event.seq);
    if (event.tools) yield await message('Tools', event.tools, event.seq);
    for (const { role, blob, results = [] } of event.messages) {
      for (const result of results)
        yield await message(`Result of ${plain(result.name)}`, result.blob, event.seq);
      yield await message(role === 'user' ? 'Sent' : 'Its earlier reply', blob, event.seq);
    }
  }
}

function factsOf(report: RunReport): string[] {
  const { status, mode, created, usage, error, degraded, warnings, attachments, continues } = report;
  return [
    `${STATUS_LABELS[status]}${error ? `: ${error.message}` : ''}`,
    [`${created}, ${mode} mode`, describeOrigin(report), describeUsage(usage)].filter(Boolean).join('; '),
    report.demonstration && DEMONSTRATION,
    continues !== null && `Follows on from run ${continues}`,
    attachments.length > 0 && `Given: ${attachments.join('; ')}`,
    ...describeDropouts(degraded),
    ...warnings,
  ].filter((fact) => fact !== false);
}

function evidenceSection(report: RunReport): string | false {
  const { check } = report;
  if (!check) return false;
  const show = ({ title, text }: Exhibit): string => paragraphs(plain(title), text && fenced(text));
  const parts = receiptOf(report)
    .filter((line) => hasEvidence(line, check))
    .flatMap((line) => [
      `### ${plain(line.topic === 'check' ? 'Reviews and static gates' : line.text.replace(/: .*/s, ''))}`,
      ...line.findings.flatMap(({ number, finding, state }) => [
        `**${number}.** ${plain(describeFinding(finding, state))}`,
        ...evidenceFor(finding).map(show),
      ]),
      ...evidenceOf(line, check).map(show),
    ]);
  return parts.length > 0 && paragraphs('## Evidence', ...parts);
}

function section(heading: string, lines: string[]): string | false {
  return lines.length > 0 && `## ${heading}\n\n${bullets(lines.map(plain))}`;
}

/** What a seat wrote must not load an image, or pass for a part of the export, when the file is viewed. */
function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&~]/g, '\\$&');
}

function fenced(text: string, language = 'text'): string {
  const fence = fenceFor(text);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

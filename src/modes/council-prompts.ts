// What a council's members and chair are told, and the parts of its answer that code writes.
import type { Draft } from '../moves/draft.ts';
import { type Contest, letterOf } from '../protocol/deliberation.ts';
import { bullets, paragraphs, tagged } from '../protocol/markup.ts';
import { listOf, oneLine } from '../protocol/words.ts';

const FORM =
  'Open with your position in one short paragraph, then give its basis, and what would change your mind. Change no files; show any code in ordinary fences. Do not say which model you are.';

export const ASK_FOR_DISSENT =
  'End with one line that names the takes which disagree with your answer on anything that matters, such as "DISSENT: B, C", or "DISSENT: none". They are shown to the developer word for word.';

export function memberBrief(seat: string, last: Draft[] | undefined): string {
  if (!last)
    return `You are one of several models that answer this request independently; a chair then draws the answers together. Give your own best judgement, not a survey of views. ${FORM}`;
  return paragraphs(
    'You sit on a council that is answering this request. Here is the last round. Change your view for evidence or a better argument, never to be agreeable: agreement is not evidence.',
    ...last.map((take, place) =>
      tagged(take.seat === seat ? 'your-take' : 'take', take.answer, { id: letterOf(place) }),
    ),
    `Give your take again, whole. ${FORM} End with the line "AGREED: yes" if nothing that matters still divides you from the others, or else "AGREED: no".`,
  );
}

export function chairBrief(takes: Draft[], peers: Contest | undefined): string {
  const reviews = peers?.ballots.map(({ ranking, faults }) =>
    paragraphs(
      `Best first: ${ranking.map(letterOf).join(', ')}`,
      bullets(faults.map(({ entry, text }) => `${letterOf(entry)}: ${text}`)),
    ),
  );
  return paragraphs(
    'You chair a council that has answered this request. Write the one answer that the developer should act on, and make the change if they asked for one. Weigh the takes by their evidence, not by their number, length or confidence, and check the project where they contradict each other. One may be your own; give it no favour. Say plainly what remains in dispute. Your answer must stand alone, so do not refer to takes by their letters.',
    ...takes.map(({ answer }, place) => tagged('take', answer, { id: letterOf(place) })),
    ...(reviews ?? []).map((review) => tagged('peer-review', review)),
  );
}

export function positions(takes: Draft[]): string {
  return bullets(takes.map(({ seat, answer }) => `${seat}: ${oneLine(opening(answer), 300)}`));
}

export function attendance(takes: Draft[], absent: string[], chair?: string): string {
  const present = listOf(takes.map(({ seat }) => seat));
  const who = chair
    ? `**Council of ${present}, chaired by ${chair}.**`
    : `**Only ${present} answered, so this is one seat's view and not a council's.**`;
  return absent.length > 0 ? `${who} ${listOf(absent)} dropped out.` : who;
}

/**
 * Dissent in full, and everyone else's opening position, so that a chair cannot hide a disagreement by not naming
 * it. Where the chair did not say who dissents, every take is given in full.
 */
export function record(takes: Draft[], dissent: string | undefined): string {
  const named = dissent
    ?.toUpperCase()
    .split(/\W+/)
    .filter((word) => word && !['AND', 'TAKE', 'TAKES', 'NONE'].includes(word));
  const letters = takes.map((_, place) => letterOf(place));
  const readable = named?.every((letter) => letters.includes(letter));
  const dissenters = takes.filter((_, place) => readable && named?.includes(letterOf(place)));
  return paragraphs(
    '---',
    ...dissenters.map(({ seat, answer }) => `**Dissent from ${seat}, word for word**\n\n${answer}`),
    ...takes
      .filter((take) => !dissenters.includes(take))
      .map(({ seat, answer }) =>
        readable
          ? `**The take of ${seat} opens**\n\n${opening(answer)}`
          : `**The take of ${seat}, word for word**\n\n${answer}`,
      ),
  );
}

/** Up to the end of the first paragraph that is more than a heading. */
function opening(answer: string): string {
  const parts = answer.split(/\n\s*\n/);
  const first = parts.findIndex((part) => !/^(#.*|\*\*[^*]*\*\*:?)$/.test(part.trim()));
  return parts.slice(0, Math.max(0, first) + 1).join('\n\n');
}

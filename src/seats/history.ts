// A conversation as one model may be sent it.
import type { Image, Turn } from '../engine/ports/seats.ts';
import { paragraphs } from '../protocol/text/markup.ts';
import { count } from '../protocol/text/words.ts';
import { callId } from './api/tool-calls.ts';

/** Reasoning is signed for the model that wrote it. Of another's reply, only the text and the calls carry over. */
export function historyFor(reader: string, turns: readonly Turn[], hasVision: boolean): Turn[] {
  const isForeign = (turn?: Turn): boolean => turn?.by !== reader;
  const shown = <Part extends { text: string; images?: Image[] }>(part: Part): Part => {
    const unseen = hasVision ? 0 : (part.images?.length ?? 0);
    const notice = unseen > 0 && `(${count(unseen, 'picture')} left out: you cannot be shown pictures.)`;
    // A cut may have gone through an emoji, and providers refuse a request that holds half of one.
    return { ...part, text: paragraphs(part.text.toWellFormed(), notice), ...(notice && { images: [] }) };
  };
  return turns.map((turn, at) => {
    const { role, text, images, calls, results } = shown(turn);
    if (role === 'assistant')
      return isForeign(turn)
        ? { role, text, images, calls: calls?.map((call, place) => ({ ...call, id: callId(at, place) })) }
        : { ...turn, text };
    const answers = results?.map((result, place) =>
      shown(isForeign(turns[at - 1]) ? { ...result, id: callId(at - 1, place) } : result),
    );
    return { role, text, images, ...(answers && { results: answers }) };
  });
}

// What goes along with a request is sent in every call of the run. So what is long, and a seat can look up, is only named.
import { splitLines } from '../../protocol/text/lines.ts';
import { count, someOf } from '../../protocol/text/words.ts';
import { isGenerated } from '../../protocol/work/generated.ts';

/** Of all that seats could look up. */
const MAX_PASTED_CHARS = 60_000;
/** Of a file that the person did not ask to send, or that a tool wrote. */
const MAX_UNASKED_CHARS = 8000;
const MAX_NAMES = 200;

/** The room for what seats could look up, which is given out in the order asked. */
export class Pasted {
  private room = MAX_PASTED_CHARS;

  takesFile(path: string, text: string, isImplicit = false): boolean {
    const isUnasked = isImplicit || isGenerated(path, undefined, [text]);
    return !(isUnasked && text.length > MAX_UNASKED_CHARS) && this.takes(text);
  }

  takes(text: string): boolean {
    if (text.length > this.room) return false;
    this.room -= text.length;
    return true;
  }
}

export function describeNamed(files: { path: string; text: string }[]): string {
  const names = files.map(({ path, text }) => `${path} (${count(splitLines(text).length, 'line')})`);
  return `Too long to send along, so read or search what you need: ${someOf(names, MAX_NAMES)}`;
}

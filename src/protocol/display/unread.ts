// Says what a verdict does not vouch for.
import { someOf, unique } from '../text/words.ts';

export const SELECTION_UNREAD = 'No reviewer read this exact selection.';
export const GENERATED_UNREAD = 'Generated, so not read';
export const NOT_OPENED = 'Too much to show at once, and not read';
export const GENERATED_STAND_IN = '(A generated file. It changed, and is too long to show.)';

/** One sentence for each reason. */
export function describeUnread(unread: readonly { path: string; why: string }[]): string[] {
  return unique(unread.map(({ why }) => why)).map((why) => {
    const paths = unread.filter((one) => one.why === why).map(({ path }) => path);
    return `${why}: ${someOf(unique(paths), 100)}.`;
  });
}

// Spots a comment that stands in for code which the author meant to keep.

const COMMENT = /^(?:\/\/|#|\/\*|\{\/\*|<!--|--|;|\[|\(|\.\.\.|…)/;
/** A comment that is all there is between a pair of braces. */
const HOLLOW_BODY = /\{\s*(\/\*.*?\*\/)\s*\}/;
const ELIDED = [
  /^\W*(?:\.\.\.|…).*\b(?:rest of|existing|unchanged|remaining|previous|omitted|truncated|as before|same as above|(?:remains?|stays?) the same|more lines|other (?:code|methods|functions))\b/i,
  /^\W*(?:the |keep |all )?(?:rest of|unchanged|(?:existing|remaining|previous|other) (?:code|methods|functions|content|tests|imports|lines))\b.*(?:\.\.\.|…)\W*$/i,
];
/** Spread syntax also starts with three dots. */
const SPREAD = /^[[({\s]*\.\.\.[\w$[{(](?!.*\.\.\.\W*$)/;
const PLAIN_OMISSION = [
  /^\W*(?:the )?(?:rest|remainder)\b.{0,40}\b(?:unchanged|the same|as before|as is|omitted|(?:goes )?here)\W*$/i,
  /^\W*(?:the )?rest of (?:the |your )?(?:code|file|implementation)\W*$/i,
  /^\W*(?:keep |all )?(?:existing|other|previous|remaining|original) (?:code|methods|functions|content|tests|imports|implementation|logic)(?: (?:remains?|stays?|is|are))? (?:unchanged|the same|as before|omitted|(?:goes )?here)\W*$/i,
  /^\W*(?:everything else|code) (?:\w+ )?(?:unchanged|the same|as before)\W*$/i,
  /\bomitted for brevity\b/i,
];

/** A complaint about the first placeholder that `lines` hold more often than `original` did. */
export function findPlaceholder(lines: readonly string[], original: readonly string[]): string | undefined {
  const suspects = placeholdersIn(lines);
  if (suspects.length === 0) return undefined;
  const known = new Map<string, number>();
  for (const line of placeholdersIn(original)) known.set(line, (known.get(line) ?? 0) + 1);
  const line = suspects.find((suspect) => {
    const left = known.get(suspect) ?? 0;
    known.set(suspect, left - 1);
    return left === 0;
  });
  return (
    line &&
    `has the placeholder "${line}" in place of real lines. Write every line out, or use a smaller EDIT.`
  );
}

function placeholdersIn(lines: readonly string[]): string[] {
  return lines
    .map((line) => line.trim())
    .filter((line) => line.length <= 200 && (isPlaceholder(line) || isPlaceholder(hollowBodyIn(line))));
}

function hollowBodyIn(line: string): string {
  return /["'`]/.test(line) ? '' : (HOLLOW_BODY.exec(line)?.[1] ?? '');
}

function isPlaceholder(line: string): boolean {
  return (
    COMMENT.test(line) &&
    !SPREAD.test(line) &&
    [...ELIDED, ...PLAIN_OMISSION].some((pattern) => pattern.test(line))
  );
}

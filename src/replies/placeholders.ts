// Spots a comment that stands in for code which the author meant to keep.

const COMMENT = /^(?:\/\/|#|\/\*|\{\/\*|<!--|--|;|\[|\(|\.\.\.|…)/;
const ELLIPSIS = /^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$/;
const OMISSION =
  /\b(?:rest of|existing|unchanged|remaining|previous|omitted|truncated|as before|more lines)\b/i;
const PLAIN_OMISSION = [
  /^\W*(?:the )?(?:rest|remainder)\b.{0,40}\b(?:unchanged|the same|as before|as is|omitted|(?:goes )?here)\W*$/i,
  /^\W*(?:keep |all )?(?:existing|other|previous|remaining) (?:code|methods|functions|content|tests|imports)(?: (?:remains?|stays?|is|are))? (?:unchanged|the same|as before|omitted|(?:goes )?here)\W*$/i,
  /\bomitted for brevity\b/i,
];

/** A complaint about the first placeholder among `typed` that the file does not already hold. */
export function findPlaceholder(typed: readonly string[], existing: readonly string[]): string | undefined {
  const suspects = typed.map((line) => line.trim()).filter(isPlaceholder);
  if (suspects.length === 0) return undefined;
  const known = new Set(existing.map((line) => line.trim()));
  const line = suspects.find((suspect) => !known.has(suspect));
  return (
    line &&
    `has the placeholder "${line}" in place of real lines. Write every line out, or use a smaller EDIT.`
  );
}

function isPlaceholder(line: string): boolean {
  // Spread syntax also starts with three dots, but no space follows them.
  if (line.length > 200 || !COMMENT.test(line) || /^[[(]?\.\.\.\S/.test(line)) return false;
  return (ELLIPSIS.test(line) && OMISSION.test(line)) || PLAIN_OMISSION.some((pattern) => pattern.test(line));
}

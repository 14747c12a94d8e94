// Project paths as text: relative, with forward slashes, and the same on every platform.

export type PathCheck = { ok: true; path: string } | { ok: false; reason: string };

const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const FORBIDDEN_CHARACTER = /[<>:"|?*\p{Cc}]/u;

/** Normalises a path that a seat or a person wrote, or says why it can never name a project file. */
export function checkPath(written: string): PathCheck {
  const slashed = written.trim().replaceAll('\\', '/');
  const parts = slashed.split('/').filter((part) => part !== '' && part !== '.');
  const refuse = (why: string): PathCheck => ({ ok: false, reason: `${JSON.stringify(written)} ${why}` });

  if (/^(\/|~\/|[a-z]:)/i.test(slashed))
    return refuse('is absolute; give a path relative to the project root');
  if (parts.length === 0) return refuse('names no file');
  if (parts.includes('..')) return refuse('contains ".."; paths stay inside the project');
  if (parts.some((part) => /^(\.git|git~\d)$/i.test(part))) return refuse('is inside .git');
  if (parts.some((part) => DEVICE_NAME.test(part) || FORBIDDEN_CHARACTER.test(part) || /[. ]$/.test(part))) {
    return refuse('is not a valid file name on every platform');
  }
  return { ok: true, path: parts.join('/') };
}

/** For comparing paths: the normal form, or the path as written if it has none. */
export function normalPath(written: string): string {
  const checked = checkPath(written);
  return checked.ok ? checked.path : written;
}

/** Two paths with one key are one file on macOS or Windows. */
export function pathKey(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/** The folders above a path, outermost first. */
export function parentsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

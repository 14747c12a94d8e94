// Project paths as text: relative, with forward slashes, and the same on every platform.
import { MAX } from '../size-limits.ts';

/** Where seats find a file of the folder to read from, when the project has one of the same name. */
export const SOURCE_FOLDER = '@from/';

export type PathCheck = { ok: true; path: string } | { ok: false; reason: string };

const DEVICE_NAME = /^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;
const FORBIDDEN_CHARACTER = /[<>:"|?*\p{Cc}\p{Cs}\p{Bidi_Control}]/u;
/** macOS passes over these when it compares names. */
const INVISIBLE = /[\u200c-\u200f\u206a-\u206f\ufeff]/g;
/** Cyrillic and Greek letters, and the Latin ones that they pass for inside a Latin word. */
const NOT_LATIN = 'аеорсухіјѕАВЕКМНОРСТХІοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ';
const LATIN = 'aeopcyxijsABEKMHOPCTXIoABEZHIKMNOPTYX';

/** Normalises a path that a seat or a person wrote, or says why it can never name a project file. */
export function checkPath(written: string): PathCheck {
  if (written.length > MAX.pathChars)
    return { ok: false, reason: `A path may have at most ${MAX.pathChars} characters` };
  const slashed = written.trim().replaceAll('\\', '/');
  const parts = slashed.split('/').filter((part) => part !== '' && part !== '.');
  const refuse = (why: string): PathCheck => ({ ok: false, reason: `${JSON.stringify(written)} ${why}` });

  if (/^(\/|~\/|[a-z]:)/i.test(slashed))
    return refuse('is absolute; give a path relative to the project root');
  if (parts.length === 0) return refuse('names no file');
  if (parts.length > MAX.nesting) return refuse(`is nested deeper than the limit of ${MAX.nesting}`);
  if (parts.includes('..')) return refuse('contains ".."; paths stay inside the project');
  if (parts.some((part) => /^(\.git|git~\d)$/.test(pathKey(part)))) return refuse('is inside .git');
  if (parts.some((part) => DEVICE_NAME.test(part) || FORBIDDEN_CHARACTER.test(part) || /[. ]$/.test(part))) {
    return refuse('is not a valid file name on every platform');
  }
  const path = parts.join('/');
  // What is left must mean the same when it is read again.
  return path === path.trim() && !path.startsWith('~/')
    ? { ok: true, path }
    : refuse('is not a plain relative path');
}

/** For comparing paths: the normal form, or the path as written if it has none. */
export function normalPath(written: string): string {
  const checked = checkPath(written);
  return checked.ok ? checked.path : written;
}

/** Two paths with one key are one file on macOS or Windows. */
export function pathKey(path: string): string {
  return path.replace(INVISIBLE, '').normalize('NFD').toUpperCase().toLowerCase().normalize('NFC');
}

/** Two names with one key look the same to a reader, whatever spaces, dashes, quotes or alphabets they mix. */
export function lookKey(name: string): string {
  if (/^[ !#-_a-~]*$/.test(name)) return name.toLowerCase();
  const latin = (word: string): string =>
    /[a-z]/i.test(word) ? word.replace(/./gu, (letter) => LATIN[NOT_LATIN.indexOf(letter)] ?? letter) : word;
  return pathKey(
    name
      .replace(/[\p{Quotation_Mark}`´′″ʹʻʼ]/gu, "'")
      .normalize('NFKC')
      .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
      .replace(/\p{White_Space}/gu, ' ')
      .replace(/\p{Dash}/gu, '-')
      .replace(/\p{L}+/gu, latin),
  );
}

/** Whether one name is the other as typed by eye. A mere difference of case is seen, and does not count. */
export function isAlike(a: string, b: string): boolean {
  return a.normalize() === b.normalize() || (lookKey(a) === lookKey(b) && pathKey(a) !== pathKey(b));
}

/** The folders above a path, outermost first. */
export function parentsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

// Recognisable credentials, and the stand-ins that take their place in prompts. Each pattern matches the secret alone,
// within one line, so that a masked text keeps its lines and an edit of it can be turned back exactly.
import { sha256 } from '../hash.ts';
import { escapeRegExp } from './escapes.ts';

const BASE64 = '[A-Za-z0-9+/]';
const BREAK = String.raw`(?:\r?\n[-+ ]?[ \t]{0,40}|\\n)`;
const LETTER_AND_DIGIT = String.raw`(?=[^\s"']{0,200}\d)(?=[^\s"']{0,200}[A-Za-z])`;
const PASSWORD_NAME = String.raw`(?:pass(?:w(?:or)?d|phrase)|(?:\b|_)pwd\b(?!=/)|_pass\b)`;
const SECRET_NAME = String.raw`(?:secret|${PASSWORD_NAME}|token|\b_auth\b|(?:api|access|private|account)[_-]?key)`;
/** From the end of a name to its value, past a type annotation. */
const ASSIGNED = String.raw`(?:\\?["']\]?)?(?:: ?&?(?:str|string))? {0,8}(?::=|=>|[:=]) {0,8}`;
/** A name that ends so holds the secret itself, where `passwordLabel` holds words about it. */
const CHOSEN_NAME = `(?:${PASSWORD_NAME}|secret(?:[_-]?key)?)`;
const CONSTANT = '(?:PASS(?:W(?:OR)?D|PHRASE)|_PASS|_PWD|SECRET(?:_KEY)?)';

const PATTERNS = [
  // Keys that announce their issuer.
  /\b(?:sk-(?=[\w-]{0,80}\d)[\w-]{20,}|[rs]k_(?:live|test)_\w{16,}|whsec_\w{24,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)/g,
  /\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|ya29\.[\w-]{20,})/g,
  /\b(?:(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|SG\.[\w-]{22}\.[\w-]{43})/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  /(?<=hooks\.slack\.com\/services\/)[\w/]{20,}/g,
  // A private key: its first and last lines, and any line of its width, since a seat may be shown only a part.
  new RegExp(`(?<=PRIVATE KEY(?: BLOCK)?-----(?:${BREAK}| )?)${BASE64}{16,}=*`, 'g'),
  new RegExp(
    String.raw`(?<=^[-+]|[\s"':]|^|\\n)(?=${BASE64}{0,63}[a-z])(?=${BASE64}{0,63}[G-Z])(?:${BASE64}{70}|${BASE64}{64})(?=\r?$|\\n|["'])`,
    'gm',
  ),
  new RegExp(
    String.raw`(?<=\s|\\n|^[-+])${BASE64}{2,76}=*(?=${BREAK}-----END [A-Z ]{0,20}PRIVATE KEY)`,
    'gm',
  ),
  // Values that their surroundings give away.
  /(?<=:\/\/[^\s:/@]{0,64}:)(?![$<{%])[^\s/@"']{4,200}(?=@)/g,
  new RegExp(String.raw`(?<=\b(?:Bearer|Basic) )${LETTER_AND_DIGIT}[\w.+/=-]{20,}`, 'g'),
  new RegExp(
    String.raw`(?<=${SECRET_NAME}\w{0,20}${ASSIGNED}["'])(?![$<{%])${LETTER_AND_DIGIT}[^\s"'\\]{8,200}(?=["'])`,
    'gi',
  ),
  new RegExp(
    String.raw`(?<=${SECRET_NAME}\w{0,20} ?[:=] ?)${LETTER_AND_DIGIT}[\w+/=-]{16,}(?![\w+/=.(<[-])`,
    'gi',
  ),
  new RegExp(
    String.raw`(?<=<[\w:.-]{0,40}${SECRET_NAME}>)(?![$%{])(?=[^\s<]{0,200}\d)[^\s<]{8,200}(?=</)`,
    'gi',
  ),
  // People choose short passwords. With no space around the sign, this is a shell or a connection string, not code.
  new RegExp(
    String.raw`(?<=${PASSWORD_NAME}=)(?![$<{%])(?=[^\s"';&]{0,200}\d)[^\s"'\x60;&,.()[\]\\]{8,200}(?=[\s"'\x60;&]|$)`,
    'gi',
  ),
];
/** What stands before a chosen value in quotes: an assignment, perhaps wrapped; or a constant's name, as C or a call has it. */
const BEFORE_VALUE = [
  [String.raw`(?<!\? ?["']?\w{0,40})${CHOSEN_NAME}${ASSIGNED}\(?(?:\r?\n[-+ ]?[ \t]{0,40})?`, 'gi', ''],
  [String.raw`(?:\( ?["']\w{0,40}${CONSTANT}["'], ?|#define \w{0,40}${CONSTANT}[ \t]{1,40})`, 'g', ''],
  // With more after the name, as in PASSWORD_PROD, only a digit tells it from a label.
  [String.raw`${CONSTANT}_[A-Z\d]{1,12}${ASSIGNED}`, 'g', String.raw`(?=[^"'\r\n]{0,200}\d)`],
];
/** Passwords that people choose can be any words at all, so only the name tells. */
const CHOSEN = [
  ...['"""', "'''", '"', "'", '`', '\\\\"'].flatMap((quote) =>
    BEFORE_VALUE.map(
      ([before, flags, holds]) =>
        new RegExp(
          String.raw`(?<=${quote})(?<=${before}[bru@]?${quote})(?!\s)${holds}(?:(?!${quote})(?:\\.|[^\\\r\n])){6,200}(?=${quote}(?!:))`,
          flags,
        ),
    ),
  ),
  new RegExp(String.raw`(?<=<[\w:.-]{0,40}${CHOSEN_NAME}>)[^<\s][^<\r\n]{5,200}(?=</)`, 'gi'),
  // With no quotes, as in YAML and INI files, only a digit and the lack of any syntax tell it from code.
  new RegExp(
    String.raw`(?<=^[-+\s]{0,40}[\w.-]{0,40}${CHOSEN_NAME} {0,8}[:=] {0,8})(?=[^\r\n]{0,200}\d)(?![\w ]{0,200}\b(?:if|or|as|await|new)\b)[A-Za-z\d][\w !@%^&*+/#-]{6,200}[\w!@%^&*#](?=\r?$)`,
    'gim',
  ),
];
/** Those patterns are slow, and few lines need them. */
const NAMING_LINE = /^.*?(?:pass|pwd|secret).*(?:(?<=[:=(] ?)\r?\n[-+ \t]*[bru@]?["'`].*)?/gim;
/** From a word that may name a credential to the end of its line. */
const TELLTALE =
  /(?:pass|pwd|secret|token|_auth|(?:api|access|private|account)[_-]?key|Bearer |Basic |:\/\/[^\s:/@]{0,64}:).*/gi;
const STAND_IN = /MASKED_SECRET_[0-9a-f]{12}/g;
const PIECE_CHARS = 8;
const CUT_SECRET = '[part of a credential]';

export const MASKING_NOTE =
  'Any credentials in what you are shown are replaced by names that begin with MASKED_SECRET_. The files hold the ' +
  'real values, so such a name is no fault. Where you keep such a line, copy the name exactly, and the value is put back.';

/** `salt` is never sent, so a stand-in cannot be used to test guesses at a weak password. */
export class Masker {
  private readonly secrets = new Map<string, string>();
  /** Values that are also an ordinary word of the project. */
  private readonly open = new Set<string>();
  private known:
    | { size: number; names: Map<string, string>; pattern: RegExp; pieces: Set<string> }
    | undefined;

  constructor(private readonly salt: string) {}

  /** Notes the credentials in a file that only their surroundings give away, for `maskKnown`. */
  learn(text: string): void {
    for (const { index } of text.matchAll(TELLTALE)) {
      const end = text.indexOf('\n', text.indexOf('\n', index) + 1 || text.length);
      this.mask(text.slice(text.lastIndexOf('\n', index) + 1, end < 0 ? undefined : end));
    }
  }

  /** The credentials that may also stand in the project as a name, as the password "postgres" does. */
  get words(): string[] {
    return [...this.secrets.values()].filter(
      (value) => /^[A-Za-z][\w-]{5,30}$/.test(value) && !this.open.has(value),
    );
  }

  /** Seats can read this value elsewhere, so it is masked only where its name marks it. */
  leaveOpen(value: string): void {
    this.open.add(value);
    this.known = undefined;
  }

  /** Masks each credential that this has met wherever it stands, since a command can print one without its name. */
  maskKnown(text: string): string {
    if (this.known?.size !== this.secrets.size) {
      const names = new Map([...this.secrets].map(([name, secret]) => [secret, name]));
      const values = [...names.keys()].filter(
        (value) => (value.length >= 8 || /\d/.test(value)) && !this.open.has(value),
      );
      const longestFirst = values.sort((a, b) => b.length - a.length).map(escapeRegExp);
      const pattern = new RegExp(['MASKED_SECRET_\\w{12}', ...longestFirst].join('|'), 'g');
      const pieces = new Set(
        values.flatMap((value) => [...value].map((_, at) => value.slice(at, at + PIECE_CHARS))),
      );
      this.known = { size: this.secrets.size, names, pattern, pieces };
    }
    const { names, pattern } = this.known;
    return names.size === 0 ? text : text.replace(pattern, (value) => names.get(value) ?? value);
  }

  /** The same for one line of output, which `cut` or `fold` may have ended or begun inside a credential. */
  maskLine(line: string): string {
    const masked = this.maskKnown(line);
    const isPiece = (at: number): boolean =>
      at >= 0 &&
      at + PIECE_CHARS <= masked.length &&
      Boolean(this.known?.pieces.has(masked.slice(at, at + PIECE_CHARS)));
    let [head, tail] = [0, 0];
    while (isPiece(head)) head++;
    while (isPiece(masked.length - PIECE_CHARS - tail)) tail++;
    // A short run of letters may well be a word.
    const length = (pieces: number, part: (size: number) => string): number =>
      pieces > 0 && !/^[A-Za-z ]{0,11}$/.test(part(pieces + PIECE_CHARS - 1)) ? pieces + PIECE_CHARS - 1 : 0;
    const from = length(head, (size) => masked.slice(0, size));
    const to = masked.length - length(tail, (size) => masked.slice(-size));
    if (from >= to && masked !== '') return CUT_SECRET;
    return (from > 0 ? CUT_SECRET : '') + masked.slice(from, to) + (to < masked.length ? CUT_SECRET : '');
  }

  mask(text: string): string {
    const standIn = (secret: string): string => {
      if (secret.includes('MASKED_SECRET_')) return secret;
      const name = `MASKED_SECRET_${sha256(this.salt + secret).slice(0, 12)}`;
      this.secrets.set(name, secret);
      return name;
    };
    const unlessLabel = (value: string): string => (isLabel(value) ? value : standIn(value));
    const chosen = text.replace(NAMING_LINE, (line) =>
      CHOSEN.reduce((masked, pattern) => masked.replace(pattern, unlessLabel), line),
    );
    return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, standIn), chosen);
  }

  /** Puts back the secrets of the texts that this has masked. Other stand-ins stay. */
  unmask(text: string): string {
    return text.replace(STAND_IN, (name) => this.secrets.get(name) ?? name);
  }
}

/** A template or a path says where a secret is, and "Invalid password" or "auth/RESET_PASSWORD" only speaks of one. */
function isLabel(value: string): boolean {
  if (/^(?:\$[{(A-Z_]|[<{%/[]|[~^]\d|\.{1,2}\/)|\$\{|^[\W_]*$/.test(value)) return true;
  return /pass(?:w|phrase)|secret/i.test(value) && /^(?:[A-Z][a-z]+ .*|[A-Za-z_./:-]+)$/.test(value);
}

export function standInsIn(text: string): string[] {
  return text.match(STAND_IN) ?? [];
}

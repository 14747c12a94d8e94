// The cases of test/fixtures/edits.json, each with its bytes and the reply that makes its edit.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './tools.ts';

const bytesOf = (text?: string, base64?: string) =>
  base64 === undefined ? Buffer.from(text ?? '') : Buffer.from(base64, 'base64');

export const EDIT_CASES = JSON.parse(readFileSync(join(ROOT, 'test', 'fixtures', 'edits.json'), 'utf8')).map(
  (item) => {
    const path = `${item.name}/${item.path}`;
    const length = item.search.includes('=======') ? 9 : 7;
    const [open, divider, close] = ['<', '=', '>'].map((sign) => sign.repeat(length));
    return {
      ...item,
      path,
      before: bytesOf(item.before, item.beforeBase64),
      after:
        item.expect === 'applied'
          ? bytesOf(item.after, item.afterBase64)
          : bytesOf(item.before, item.beforeBase64),
      reply: `EDIT: ${path}\n${open} SEARCH\n${item.search}\n${divider}\n${item.replace}\n${close} REPLACE\nEND EDIT\n`,
    };
  },
);

/** The cases' files on one side of their edits; as text in `encoding` if one is given. */
export function filesOf(cases, side: 'before' | 'after', encoding?: BufferEncoding) {
  return Object.fromEntries(
    cases.map((item) => [item.path, encoding ? item[side].toString(encoding) : item[side]]),
  );
}

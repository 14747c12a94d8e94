import { type Document, isAlias, parseAllDocuments, visit } from 'yaml';
import { faultAt, lineAt, type Parsed } from './parsers.ts';

export function parseYaml(text: string): Parsed {
  const documents = parseAllDocuments(text, { prettyErrors: false, logLevel: 'silent' });
  const [error] = documents.flatMap((document) => [...document.errors, ...strayAliases(document)]);
  return error ? faultAt(text, lineAt(text, error.pos[0] ?? 0), error.message) : {};
}

/** The parser lets these by, and every loader then throws. An unquoted `*.js` is one. */
function strayAliases(document: Document): { pos: number[]; message: string }[] {
  const anchors = new Set<string | undefined>();
  const stray: ReturnType<typeof strayAliases> = [];
  visit(document, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source))
        stray.push({
          pos: node.range ?? [],
          message: `*${node.source} names no anchor. Quote it if it is text.`,
        });
    },
  });
  return stray;
}

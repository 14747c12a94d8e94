import { parseAllDocuments } from 'yaml';
import { faultAt, lineAt, type Parsed } from './parsers.ts';

export function parseYaml(text: string): Parsed {
  const [error] = parseAllDocuments(text, { prettyErrors: false, logLevel: 'silent' }).flatMap(
    ({ errors }) => errors,
  );
  return error ? faultAt(text, lineAt(text, error.pos[0]), error.message) : {};
}

import { parse, TomlError } from 'smol-toml';
import { faultAt, type Parsed } from './parsers.ts';

export function parseToml(text: string): Parsed {
  try {
    parse(text, { integersAsBigInt: true });
    return {};
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return faultAt(text, error.line, error.message.split('\n', 1).join(''));
  }
}

// A changed file still parses.
import { failed, type Gate, notChecked } from './gate.ts';
import { parserFor } from './parsers/parsers.ts';

export const syntaxGate: Gate = {
  name: 'syntax',
  async check({ path, from, before, after }, scene) {
    if (after === null) return scene.built.includes(path) ? undefined : notChecked('It is a binary file.');
    const parse = parserFor(path, after, scene);
    if (!parse)
      return scene.built.includes(path) ? undefined : notChecked('There is no parser for this kind of file.');
    const { fault, doubt } = await parse(after);
    if (doubt) return notChecked(doubt);
    if (fault === undefined) return { outcome: 'passed' };
    const earlier = before ? await parserFor(from ?? path, before, scene)?.(before) : undefined;
    return earlier?.fault || earlier?.doubt
      ? notChecked('It did not parse before the change.')
      : failed(fault);
  },
};

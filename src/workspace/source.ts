// "Read from A, save to B": the project is B, and A's files show through wherever B has none.
import type { Project } from '../engine/ports/project.ts';
import { normalPath, SOURCE_FOLDER } from '../protocol/paths.ts';
import { unique } from '../protocol/words.ts';

export function withSource(project: Project, source: Project): Project {
  return {
    ...project,

    async list() {
      const own = new Set(await project.list());
      const lent = (await source.list()).map((path) => (own.has(path) ? SOURCE_FOLDER + path : path));
      return unique([...own, ...lent]).sort();
    },

    async read(written) {
      const path = normalPath(written);
      if (path.startsWith(SOURCE_FOLDER)) {
        const fixed = `${SOURCE_FOLDER} is the folder to read from, and is never written.`;
        const read = await source.read(path.slice(SOURCE_FOLDER.length));
        if (read.kind === 'missing') return { kind: 'refused', reason: `${path} does not exist. ${fixed}` };
        return read.kind === 'file' ? { ...read, fixed } : read;
      }
      const own = await project.read(written);
      if (own.kind !== 'missing') return own;
      const lent = await source.read(written);
      return lent.kind === 'file' ? { kind: 'file', bytes: lent.bytes, borrowed: true } : lent;
    },
  };
}

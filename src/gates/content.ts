import type { Gate } from './gate.ts';

const EMPTY_BY_CUSTOM = /(^|\/)(__init__\.py|py\.typed|\.gitkeep|\.keep|\.nojekyll)$/;

export const contentGate: Gate = {
  name: 'content',
  async check({ path, before, after }) {
    const emptied = after?.trim() === '' && before?.trim() !== '' && !EMPTY_BY_CUSTOM.test(path);
    return emptied ? { outcome: 'failed', detail: 'The file is empty.' } : undefined;
  },
};

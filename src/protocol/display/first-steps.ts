// What the editor and the terminal offer someone who has no seat that works, or only one.
import type { InputOf, OutputOf } from '../operations/table.ts';
import { canWork, isUsable, type SeatStatus } from '../seats.ts';

export interface Source {
  label: string;
  description: string;
  settings: { kind: string; preset?: string; provider?: string };
  /** A server's address is followed by its model. */
  needs?: 'model' | 'address';
}

export const SOURCES: Source[] = [
  { label: 'Claude Code', description: 'your subscription', settings: { kind: 'claude' } },
  { label: 'Codex', description: 'your subscription', settings: { kind: 'codex' } },
  { label: 'Gemini CLI', description: 'your subscription', settings: { kind: 'gemini' } },
  {
    label: 'Copilot',
    description: "or another of the editor's models",
    settings: { kind: 'vscode' },
    needs: 'model',
  },
  { label: 'OpenRouter', description: 'a key', settings: { kind: 'openrouter' }, needs: 'model' },
  { label: 'Anthropic API', description: 'a key', settings: { kind: 'anthropic' }, needs: 'model' },
  {
    label: 'OpenAI API',
    description: 'a key',
    settings: { kind: 'openai', preset: 'openai' },
    needs: 'model',
  },
  {
    label: 'Ollama',
    description: 'on this machine',
    settings: { kind: 'openai', preset: 'ollama' },
    needs: 'model',
  },
  {
    label: 'Another server',
    description: 'that speaks the OpenAI API',
    settings: { kind: 'openai' },
    needs: 'address',
  },
];
export const EXAMPLE_ADDRESS = 'http://127.0.0.1:8080/v1';

const PROGRAMS: Record<string, { missing: string; logged_out: string }> = {
  claude: { missing: 'npm install -g @anthropic-ai/claude-code', logged_out: 'claude auth login' },
  codex: { missing: 'npm install -g @openai/codex', logged_out: 'codex login' },
  gemini: { missing: 'npm install -g @google/gemini-cli', logged_out: 'gemini' },
  pi: { missing: 'npm install -g @earendil-works/pi-coding-agent', logged_out: 'pi' },
};

export const DEMONSTRATION_REQUEST = {
  prompt: 'Add a rate limiter with tests',
  mode: 'goal',
  backend: 'mock',
} satisfies InputOf<'run.start'>;

export const NO_SEAT = 'No model is set up yet.';
export const REQUEST_KEPT = 'Your request is kept, and goes on as soon as one works.';
export const CHECKER_COVERS =
  'A second model on the same subscription can check it. It is of the same family, which is a weaker check, and each receipt says so.';

export function describeLoneSeat(id: string): string {
  return `Only ${id} is ready, so nobody checks its work.`;
}

export function describeChecker({ seat, model, sameFamilyAs }: OutputOf<'seat.addChecker'>): string {
  return `${seat} (${model}) now checks ${sameFamilyAs}. They are of the same family.`;
}

/** What installs a seat's program or logs it in, for the person to look at and run. */
export function commandThatMends({
  kind,
  health: { state, detail },
  keyName,
}: SeatStatus): string | undefined {
  if (state === 'logged_out') return keyName ? undefined : PROGRAMS[kind]?.logged_out;
  return state === 'missing' && !detail?.includes('--model') ? PROGRAMS[kind]?.missing : undefined;
}

/** Those that the person has begun to set up. The usual seats are listed on every machine, with no program or key. */
export function begunSeats(seats: SeatStatus[]): SeatStatus[] {
  return seats.filter(({ id, kind, health }) =>
    kind === 'openrouter'
      ? !health.detail?.startsWith('It has no key')
      : id !== kind || health.state !== 'missing',
  );
}

export function describeNeed({ id, health }: SeatStatus): string {
  return isUsable(health) ? `${id} is turned off.` : `${id}: ${health.detail ?? health.state}`;
}

/** The seat that a program is found as, which is to be mended and not added again. */
export function unreadySeatOf({ settings, needs }: Source, seats: SeatStatus[]): SeatStatus | undefined {
  return needs || settings.provider
    ? undefined
    : seats.find((seat) => seat.kind === settings.kind && !canWork(seat));
}

export function suggestName(settings: Record<string, string | undefined>, taken: string[]): string {
  const stem =
    (settings.model ?? settings.provider ?? settings.kind ?? '')
      .replace(/^.*\//, '')
      .replace(/[^\w.-]/g, '-')
      .replace(/^\W+/, '')
      .slice(0, 60) || 'seat';
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!taken.includes(name)) return name;
  }
}

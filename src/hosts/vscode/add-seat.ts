// Adds a seat by asking only what its kind needs.
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import { SeatId, SeatOverride } from '../../protocol/seat-config.ts';
import type { SeatKind } from './api/gang-of-8.d.ts';
import { tell } from './messages.ts';
import { storeKey } from './seat-commands.ts';

interface Source extends vscode.QuickPickItem {
  settings: { kind: string; preset?: string; provider?: string };
  /** The settings to ask for, each with an example. */
  needs?: Record<string, string>;
}

const SOURCES: Source[] = [
  { label: 'Claude Code', description: 'your subscription', settings: { kind: 'claude' } },
  { label: 'Codex', description: 'your subscription', settings: { kind: 'codex' } },
  { label: 'Gemini CLI', description: 'your subscription', settings: { kind: 'gemini' } },
  {
    label: 'Copilot',
    description: "or another of the editor's models",
    settings: { kind: 'vscode' },
    needs: { model: 'gpt-5' },
  },
  {
    label: 'OpenRouter',
    description: 'a key',
    settings: { kind: 'openrouter' },
    needs: { model: 'z-ai/glm-4.6' },
  },
  {
    label: 'Anthropic API',
    description: 'a key',
    settings: { kind: 'anthropic' },
    needs: { model: 'claude-sonnet-4-5' },
  },
  {
    label: 'OpenAI API',
    description: 'a key',
    settings: { kind: 'openai', preset: 'openai' },
    needs: { model: 'gpt-5' },
  },
  {
    label: 'Ollama',
    description: 'on this machine',
    settings: { kind: 'openai', preset: 'ollama' },
    needs: { model: 'qwen3' },
  },
  {
    label: 'Another server',
    description: 'that speaks the OpenAI API',
    settings: { kind: 'openai' },
    needs: { baseUrl: 'http://127.0.0.1:8080/v1', model: 'qwen3' },
  },
];
const QUESTIONS: Record<string, string> = { model: 'Which model?', baseUrl: "The server's address" };

export async function addSeat(app: App, kinds: SeatKind[]): Promise<void> {
  const box = { title: 'Gang of 8: Add a Seat', ignoreFocusOut: true };
  const registered = kinds.map(
    ({ id, title }): Source => ({
      label: title,
      description: id,
      settings: { kind: 'extension', provider: id },
    }),
  );
  const source = await vscode.window.showQuickPick([...SOURCES, ...registered], {
    ...box,
    placeHolder: 'Where does the model come from?',
  });
  if (!source) return;
  const settings: Record<string, string> = { ...source.settings };
  for (const [key, example] of Object.entries(source.needs ?? {})) {
    const typed = await vscode.window.showInputBox({
      ...box,
      prompt: QUESTIONS[key],
      placeHolder: example,
      validateInput: (text) => (isValid(key, text.trim()) ? undefined : `For example, ${example}`),
    });
    if (!typed) return;
    settings[key] = typed.trim();
  }
  const suggestion = (settings.model ?? settings.provider ?? source.settings.kind)
    .replace(/^.*\//, '')
    .replace(/[^\w.-]/g, '-');
  const taken = (await app.call('seat.list', {})).seats.map(({ id }) => id);
  const seat = (
    await vscode.window.showInputBox({
      ...box,
      prompt: 'A short name for the seat',
      value: taken.includes(suggestion) ? `${suggestion}-2` : suggestion,
      validateInput: (text) => faultInName(text.trim(), taken),
    })
  )?.trim();
  if (!seat) return;

  await app.call('seat.add', { seat, settings });
  const added = (await app.call('seat.list', {})).seats.find(({ id }) => id === seat);
  if (added?.keyName && added.health.state === 'logged_out') await storeKey(app, added.keyName);
  else tell(`${seat} is on the roster. ${added?.health.detail ?? ''}`);
}

/** Checked as it is typed, since a refusal at the end would lose every answer. */
function isValid(key: string, value: string): boolean {
  return SeatOverride.safeParse({ [key]: value }).success;
}

function faultInName(name: string, taken: string[]): string | undefined {
  if (taken.includes(name)) return `There is a seat named "${name}" already.`;
  return SeatId.safeParse(name).success ? undefined : 'Use letters, digits, dots, dashes or underscores.';
}

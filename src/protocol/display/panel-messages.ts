// Messages between the editor and the run panel.
import type { RunEvent } from '../run/events.ts';
import type { Live } from '../run/live.ts';
import type { RunReport } from '../run/report.ts';
import type { Guidance } from '../run/request.ts';
import type { SeatStatus } from '../seats.ts';
import type { Score } from '../usage/scores.ts';
import type { Spending } from '../usage/spending.ts';
import type { ReceiptLine } from './receipt.ts';

/** What a button passes to a command: the run, and what the person saw or typed beside it. */
export interface Target {
  run: string;
  id?: string;
  changeset?: string;
  text?: string;
  always?: boolean;
  allSandboxed?: boolean;
  /** Shows that the button was one of ours, since any extension can run a command. */
  seal?: string;
  /** The button stood beside the command's card, so the card need not be shown again. */
  informed?: boolean;
  guidance?: Guidance;
  path?: string;
  /** The number of a finding. */
  finding?: number;
  /** The id of another extension's action. */
  contribution?: string;
}

/** The only commands that the panel may run. */
export const PANEL_ACTIONS = [
  'review',
  'approve',
  'approveAndCommit',
  'commit',
  'leaveOut',
  'showVersions',
  'deny',
  'answer',
  'reply',
  'keepDraft',
  'showChangeSoFar',
  'openStaged',
  'runTests',
  'openFinding',
  'fixFinding',
  'fixAll',
  'showFix',
  'keepTest',
  'dismissFinding',
  'editPlan',
  'pause',
  'resume',
  'cancel',
  'undo',
  'actOnPlan',
  'decide',
  'showEarlier',
  'exportRun',
  'runAction',
] as const;
export type PanelAction = (typeof PANEL_ACTIONS)[number];

/** What other extensions add for a run. */
export interface Extras {
  actions: { id: string; title: string }[];
  sections: { id: string; title: string; text?: string; fault?: string }[];
}

export type ToPanel =
  // The events go as sketches, in the bytes of their JSON, which cross into a webview much faster than thousands of objects.
  | { kind: 'update'; report: RunReport; events: Uint8Array }
  | { kind: 'live'; items: Live[] }
  | { kind: 'unfold'; topic: ReceiptLine['topic'] }
  | { kind: 'extras'; extras: Extras }
  | { kind: 'event'; event: RunEvent }
  | { kind: 'blob'; hash: string; text: string | null; base64: string }
  | { kind: 'scores'; scores: Score[] }
  | { kind: 'spending'; spending: Spending[]; seats: SeatStatus[] };

export type FromPanel =
  | { kind: 'ready' }
  | { kind: 'writing'; isWriting: boolean }
  | { kind: 'event'; seq: number }
  | { kind: 'blob'; hash: string }
  | { kind: 'spending' }
  | { kind: 'scores' }
  | { kind: 'act'; action: PanelAction; target: Omit<Target, 'run'> };

/** An event without its hashes and stored values, which are most of a log. The panel asks for one that is chosen. */
export function sketchOf(event: RunEvent): RunEvent {
  const sketch = { ...event, prev: null, hash: '' };
  if (sketch.type === 'step.finished') return { ...sketch, input: '', value: undefined, blob: undefined };
  if (sketch.type === 'call.started') return { ...sketch, input: '', system: '', messages: [] };
  return sketch.type === 'files.staged' ? { ...sketch, entries: [] } : sketch;
}

export interface PanelState {
  run: string;
  /** What was typed and not sent, by the name of its box. */
  typed?: Record<string, string>;
}

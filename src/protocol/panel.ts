// Messages between the editor and the run panel.
import type { RunEvent } from './events.ts';
import type { RunReport } from './report.ts';

export type ToPanel =
  { kind: 'update'; report: RunReport; events: RunEvent[] } | { kind: 'blob'; hash: string; text: string };

export const PANEL_ACTIONS = ['review', 'approve', 'deny', 'pause', 'resume', 'cancel'] as const;
export type PanelAction = (typeof PANEL_ACTIONS)[number];

export type FromPanel =
  { kind: 'ready' } | { kind: 'blob'; hash: string } | { kind: 'act'; action: PanelAction; id?: string };

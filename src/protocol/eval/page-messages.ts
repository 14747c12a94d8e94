// Messages between the editor and the page of an evaluation.
import type { EvalReport } from './report.ts';

export interface ToPage {
  report: EvalReport;
}

export type FromPage =
  | { kind: 'ready' }
  | { kind: 'open'; run: string }
  | { kind: 'evaluate' }
  | { kind: 'apply' }
  | { kind: 'markdown' };

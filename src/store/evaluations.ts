// A project's evaluations: each line-up's result on each case, and what the latest one was of.
import { join } from 'node:path';
import { Selection, Trial } from '../protocol/eval/records.ts';
import type { ProjectStore } from './layout.ts';
import { readRecordSync, readRecords, saveRecord } from './records.ts';

export function evaluationsOf({ folder }: ProjectStore): string {
  return join(folder, 'evaluations');
}

const trialsOf = (store: ProjectStore): string => join(evaluationsOf(store), 'trials');

export function readTrials(store: ProjectStore): Promise<Trial[]> {
  return readRecords(trialsOf(store), Trial);
}

export function readTrial(store: ProjectStore, id: string): Trial | undefined {
  return readRecordSync(join(trialsOf(store), `${id}.json`), Trial);
}

export function saveTrial(store: ProjectStore, trial: Trial): Promise<void> {
  return saveRecord(trialsOf(store), trial);
}

export function readSelection(store: ProjectStore): Selection | undefined {
  return readRecordSync(join(evaluationsOf(store), 'latest.json'), Selection);
}

export function saveSelection(store: ProjectStore, selection: Selection): Promise<void> {
  return saveRecord(evaluationsOf(store), selection);
}

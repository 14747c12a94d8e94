// Runs every gate over a changeset.
import type { Gates } from '../engine/ports/gates.ts';
import type { World } from '../engine/ports/world.ts';
import { fileChanges } from '../protocol/changeset.ts';
import type { GateResult } from '../protocol/check.ts';
import { messageOf } from '../protocol/problem.ts';
import { contentGate } from './content.ts';
import type { Gate } from './gate.ts';
import { syntaxGate } from './syntax.ts';

const BUILT_IN: Gate[] = [contentGate, syntaxGate];

export function createGates({ blobs, codec }: Pick<World, 'blobs' | 'codec'>, extra: Gate[] = []): Gates {
  const textOf = async (hash: string): Promise<string | null> => codec.decode(await blobs.get(hash));
  return {
    async check({ changeset }) {
      const results: GateResult[] = [];
      for (const { path, base, next } of fileChanges(changeset)) {
        if (next === null) continue;
        const file = {
          path,
          before: base === null ? undefined : await textOf(base),
          after: await textOf(next),
        };
        for (const gate of [...BUILT_IN, ...extra]) {
          try {
            const result = await gate.check(file);
            if (result) results.push({ gate: gate.name, path, ...result });
          } catch (error) {
            results.push({
              gate: gate.name,
              path,
              outcome: 'failed',
              detail: `The gate itself broke: ${messageOf(error)}`,
            });
          }
        }
      }
      return results;
    },
  };
}

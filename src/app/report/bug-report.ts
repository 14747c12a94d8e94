// Gathers a bug report. Nothing is copied into it and then cleaned: each field is picked, and no message is among them.
import { release } from 'node:os';
import { version } from '../../../package.json';
import type { BugReport } from '../../protocol/bug-report.ts';
import { Config } from '../../protocol/config/config.ts';
import type { SeatConfig } from '../../protocol/config/seat.ts';
import { ROUTES } from '../../protocol/run/modes.ts';
import type { RunSummary } from '../../protocol/run/report.ts';
import { checkSandbox } from '../../sandbox/find-sandbox.ts';
import { consult } from '../../seats/cli/program.ts';
import { withoutKeys } from '../../seats/keys/key-store.ts';
import { writtenConfig } from '../config/file.ts';
import { configPlace } from '../config/places.ts';
import type { Context } from '../context.ts';
import { loadSetup, type Setup, seatStatuses } from '../roster/setup.ts';
import { machineOf } from '../runs/repository.ts';
import { shapeOfConfig } from './config-shape.ts';
import { publicName } from './public-name.ts';

const LAST_RUNS = 10;
const AGENT_CLIS = ['claude', 'codex', 'gemini', 'pi'] as const;

/** It is wanted most when something is broken, so the config and the stored runs may be. */
export async function bugReport(context: Context): Promise<BugReport> {
  const { host, pool, history } = context;
  const { env } = host;
  const setup = await loadSetup(host).catch(() => undefined);
  const [written, statuses, sandbox, programs, runs] = await Promise.all([
    writtenConfig(configPlace(host)).then(
      (values) => ({ values }),
      () => undefined,
    ),
    setup ? seatStatuses(setup, pool) : [],
    checkSandbox((setup?.config ?? Config.parse({})).commands, machineOf(env)),
    programsOf(context, setup),
    history.list().catch(() => []),
  ]);
  return {
    versions: { gang8: version, node: process.versions.node },
    platform: {
      os: process.platform,
      release: versionIn(release()),
      arch: process.arch,
      wsl: /microsoft/i.test(release()),
      proxy: Object.keys(env).some((name) => /^https?_proxy$/i.test(name) && env[name]),
    },
    sandbox: { kind: sandbox.sandbox, hasProblem: Boolean(sandbox.problem) },
    programs,
    seats: statuses.map(({ kind, model, window, billing, enabled, tools, toolsRefused, health }) => ({
      kind,
      model: model && publicName(model),
      window,
      billing,
      enabled,
      health: health.state,
      tools,
      refusedTools: Boolean(toolsRefused),
    })),
    config: {
      state: setup ? 'valid' : written ? 'invalid' : 'unreadable',
      shape: shapeOfConfig(written?.values),
    },
    runs: runs.slice(0, LAST_RUNS).map((run) => ({
      mode: Object.hasOwn(ROUTES, run.mode) ? run.mode : 'other',
      status: run.status,
      error: run.error?.code ?? null,
      calls: run.usage.calls,
      failures: failuresOf(context, run),
    })),
  };
}

function programsOf({ host, pool }: Context, setup: Setup | undefined): Promise<BugReport['programs']> {
  const seats: SeatConfig[] = setup ? [...setup.lineup.values()] : AGENT_CLIS.map((kind) => ({ kind }));
  const env = withoutKeys(
    host.env,
    seats.flatMap((seat) => pool.keyNameOf(seat) ?? []),
  );
  const distinct = new Map(
    seats
      .filter((seat) => AGENT_CLIS.some((kind) => kind === seat.kind))
      .map((seat) => ({ kind: seat.kind, command: ('command' in seat && seat.command) || [seat.kind] }))
      .map((program) => [JSON.stringify(program), program]),
  );
  return Promise.all(
    [...distinct.values()].map(async ({ kind, command }) => {
      const said = await consult([...command, '--version'], env).catch(() => undefined);
      return { kind, version: said?.code === 0 ? versionIn(said.stdout) : null };
    }),
  );
}

/** Three numbers, and so never an address. */
function versionIn(text: string): string | null {
  return /(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,5}(?!\.?\d)/.exec(text)?.[0] ?? null;
}

function failuresOf({ history }: Context, { run }: RunSummary): BugReport['runs'][number]['failures'] {
  const found = new Map<string, BugReport['runs'][number]['failures'][number]>();
  try {
    const { roster } = history.state(run).start;
    for (const event of history.events(run)) {
      if (event.type !== 'call.finished' || !event.failure) continue;
      const [seat, kind] = [roster.find(({ id }) => id === event.seat)?.kind ?? 'other', event.failure.kind];
      const key = `${seat} ${kind}`;
      found.set(key, { seat, kind, times: (found.get(key)?.times ?? 0) + 1 });
    }
  } catch {
    // A damaged log: the run's own error says so.
  }
  return [...found.values()];
}

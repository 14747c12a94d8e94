// Stands between runs and seats: how many calls at once, how long a silence, and when to try again.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Bench, SeatRequest, SeatResult } from '../engine/ports/seats.ts';
import { messageOf } from '../protocol/problem.ts';
import type { SeatConfig, SeatConfigOf } from '../protocol/seat-config.ts';
import type { Health, SeatFailure, SeatInfo } from '../protocol/seats.ts';
import { duration } from '../protocol/words.ts';
import { familyOfModel } from './families.ts';
import { claude } from './kinds/claude.ts';
import { command } from './kinds/command.ts';
import { mock } from './kinds/mock.ts';
import { openai } from './kinds/openai.ts';
import type { Lineup } from './lineup.ts';
import { type Environment, failure, type Transport } from './transport.ts';

export type Transports = { [Kind in SeatConfig['kind']]: Transport<SeatConfigOf<Kind>> };

const BUILT_IN: Transports = { claude, command, mock, openai };
const TRANSIENT: SeatFailure['kind'][] = ['rate_limit', 'server', 'network'];
const RETRY_WAITS_MS = [1000, 3000];
const LONGEST_WAIT_MS = 20_000;
const USUAL_SILENCE_MS = 10 * 60_000;
const USUAL_CONCURRENCY = 3;

/** One for each process, so that its runs share each seat's concurrency. */
export class Governor {
  private readonly transports: Transports;
  private readonly queues = new Map<string, LimitFunction>();

  constructor(
    private readonly env: Environment,
    transports: Partial<Transports> = {},
  ) {
    this.transports = { ...BUILT_IN, ...transports };
  }

  describe(id: string, config: SeatConfig): SeatInfo {
    const { kind, model, window, vision } = config;
    return {
      id,
      kind,
      family: config.family ?? familyOfModel(model) ?? this.transportOf(config).family ?? model ?? id,
      model,
      window,
      vision,
    };
  }

  async health(config: SeatConfig | undefined): Promise<Health> {
    return config
      ? this.transportOf(config).health(config, this.env)
      : { state: 'missing', detail: 'It is no longer in the config.' };
  }

  bench(lineup: () => Promise<Lineup>): Bench {
    return {
      health: async (id) => this.health((await lineup()).get(id)),

      use: async (id, work) => {
        const config = (await lineup()).get(id);
        const queue = this.queues.get(id) ?? pLimit(1);
        this.queues.set(id, queue);
        queue.concurrency = config?.concurrency ?? USUAL_CONCURRENCY;
        const family = config ? this.describe(id, config).family : id;
        return queue(() => work({ id, family, ask: (request, signal) => this.ask(config, request, signal) }));
      },

      async retry(_id, failures, signal) {
        const last = failures.at(-1);
        const usual = RETRY_WAITS_MS[failures.length - 1];
        if (
          !last ||
          usual === undefined ||
          !TRANSIENT.includes(last.kind) ||
          (last.retryAfterMs ?? 0) > LONGEST_WAIT_MS
        )
          return null;
        await sleep(last.retryAfterMs ?? usual, undefined, { signal });
        return {};
      },
    };
  }

  private async ask(
    config: SeatConfig | undefined,
    request: SeatRequest,
    signal: AbortSignal,
  ): Promise<SeatResult> {
    if (!config) return failure('missing', 'It is no longer in the config.');
    const silence = config.timeout ?? USUAL_SILENCE_MS;
    const watchdog = new AbortController();
    const timer = setTimeout(() => watchdog.abort(), silence);
    const result = await this.transportOf(config)
      .ask(config, {
        request,
        env: this.env,
        signal: AbortSignal.any([signal, watchdog.signal]),
        alive: () => timer.refresh(),
      })
      .catch((error: unknown) => failure('crashed', messageOf(error)))
      .finally(() => clearTimeout(timer));

    if (result.ok)
      return result.text.trim() ? result : { ...result, ...failure('empty', 'Its reply was empty.') };
    if (watchdog.signal.aborted)
      return failure('timeout', `It was silent for ${duration(silence)}, its timeout.`);
    const key = 'apiKeyEnv' in config && config.apiKeyEnv ? this.env[config.apiKeyEnv] : undefined;
    // Providers echo a bad key back in their error.
    return key
      ? {
          ...result,
          failure: { ...result.failure, message: result.failure.message.replaceAll(key, '[key]') },
        }
      : result;
  }

  private transportOf(config: SeatConfig): Transport {
    return this.transports[config.kind];
  }
}

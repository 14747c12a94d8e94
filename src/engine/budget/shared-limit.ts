// One limit on calls and cost for many runs together.
import type { EventBody } from '../../protocol/run/events.ts';
import type { Limits } from '../../protocol/run/request.ts';
import type { RunState } from '../../protocol/run/state.ts';
import { addUsage, NO_USAGE, type Usage } from '../../protocol/usage/usage.ts';
import { billingOf } from './limits.ts';
import { CostReservations } from './reservations.ts';

export class SharedLimit {
  readonly reservations = new CostReservations();
  usage: Usage = NO_USAGE;
  /** Why it refused a call, once it has. */
  refusal: string | undefined;
  private billed = 0;

  constructor(readonly limits: Partial<Pick<Limits, 'calls' | 'usd'>>) {}

  add(event: EventBody, state: RunState): void {
    if (event.type === 'call.started') this.usage = { ...this.usage, calls: this.usage.calls + 1 };
    if (event.type !== 'call.finished') return;
    this.usage = addUsage(this.usage, event.usage);
    if (billingOf(state, event.seat) === 'api') this.billed += event.usage.usd ?? 0;
  }

  /** One of the runs as if it had spent all of this, under this limit, so that the same rules judge its next call. */
  viewOf(state: RunState, seat: string): RunState {
    const { calls = Number.POSITIVE_INFINITY, usd } = this.limits;
    return {
      ...state,
      usage: this.usage,
      spending: [{ ...this.usage, usd: this.billed, seat, day: '' }],
      limits: { ...state.limits, turns: undefined, calls, usd },
    };
  }
}

// What the model requests behind one call have cost. There is one, unless the program asked again by itself.
import type { CallUsage } from '../../../protocol/seats.ts';
import { type Answer, failure, totalOf } from '../../transport.ts';

/** A program that refuses a tool asks its model again, for as long as the model insists, and each request is paid for. */
export const MOST_REQUESTS = 4;

export class Tally {
  model: string | undefined;
  private sums: CallUsage = {};
  private requests = 0;

  /** A request has gone out. Returns a failure if that is one too many. */
  requested(): Answer | undefined {
    if (++this.requests <= MOST_REQUESTS) return undefined;
    return failure('rejected', 'Its model kept making calls that its program refuses, so it was stopped.');
  }

  add(usage: CallUsage): void {
    this.sums = totalOf([this.sums, usage]);
  }

  get spent(): Pick<Answer, 'model' | 'usage'> {
    const { model, sums, requests } = this;
    return { model, usage: { ...sums, ...(requests > 1 && { requests }) } };
  }
}

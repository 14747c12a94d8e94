// Sorts a provider's refusal into the kinds that decide what happens next.
import type { SeatFailure } from '../protocol/seats.ts';

export function failureKind(status: number | undefined, detail: string): SeatFailure['kind'] {
  if (status === 402 || /insufficient_quota|billing|credit balance|usage.limit/i.test(detail)) return 'quota';
  if (status === 401 || status === 403) return 'auth';
  if (status === 429) return 'rate_limit';
  if (status === 413 || /context.(length|size|window)|prompt.is.too.long/i.test(detail)) return 'context';
  if (status === 404) return 'model';
  return status === undefined || status === 408 || status >= 500 ? 'server' : 'rejected';
}

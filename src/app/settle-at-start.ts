// Settling for a host that has not opened a project yet. It loads the rest only when there is something to do.
import { openJournals } from '../store/layout.ts';
import type { Host } from './host.ts';
import { storeHome } from './places.ts';

export async function settleAtStart(host: Pick<Host, 'env' | 'warn'>): Promise<void> {
  const home = storeHome(host.env);
  if (openJournals(home).length > 0) await (await import('./settling.ts')).settleDeliveries({ home, host });
}

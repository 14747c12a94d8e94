/** What came of reading a reply: a value, or what to tell the seat so that it can put it right. */
export type Reading<T> = { ok: true; value: T } | { ok: false; complaint: string };

export function accept<T>(value: T): Reading<T> {
  return { ok: true, value };
}

export function sendBack(complaint: string): Reading<never> {
  return { ok: false, complaint };
}

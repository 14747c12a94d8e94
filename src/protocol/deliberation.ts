// What panels and judges produce.
import * as z from 'zod';

export const Take = z.object({ seat: z.string(), text: z.string() });
export type Take = z.infer<typeof Take>;

/** Entries are named by their place in the contest, counting from 0. */
export const Ballot = z.object({
  judge: z.string(),
  /** The order in which this judge saw them, as A, B and so on. */
  shown: z.array(z.number()),
  /** Best first. */
  ranking: z.array(z.number()),
  reason: z.string(),
  faults: z.array(z.object({ entry: z.number(), text: z.string() })),
});
export type Ballot = z.infer<typeof Ballot>;

export const Contest = z.object({
  entries: z.array(z.object({ seat: z.string(), out: z.string().optional() })),
  ballots: z.array(Ballot),
  /** The entries that are still in, best first. */
  standing: z.array(z.number()),
});
export type Contest = z.infer<typeof Contest>;

export function letterOf(place: number): string {
  return place < 26
    ? String.fromCharCode(65 + place)
    : letterOf(Math.floor(place / 26) - 1) + letterOf(place % 26);
}

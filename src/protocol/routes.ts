// The modes as people and the router choose between them: what each is for, and what it costs.
import * as z from 'zod';

/** How a mode is shaped for one run. */
export const ModeOptions = z.object({
  /** Wait for a person to approve a goal's plan. */
  plan: z.boolean().optional(),
  /** Let the router pick the modes that cost a multiple. */
  advanced: z.boolean().optional(),
  /** A council's rounds before it asks whether to go on. */
  rounds: z.int().min(1).optional(),
  peerReview: z.boolean().optional(),
  /** How many takes or candidates; by default one from each seat. */
  size: z.int().min(1).optional(),
  /** The seats that write a tournament's candidates; the others still judge. */
  authors: z.array(z.string()).min(1).optional(),
});
export type ModeOptions = z.infer<typeof ModeOptions>;

export interface Route {
  purpose: string;
  /** It costs a multiple of the usual, so it is never chosen for a person who has not opted in. */
  advanced?: boolean;
  /** The calls that it takes with nothing to read or repair, given how many seats there are and how many sit on a panel. */
  calls(seats: number, panel: number, options: ModeOptions): string;
}

export const MAX_JUDGES = 3;

const checks = (seats: number): number => (seats > 1 ? 1 : 0);

export const ROUTES = {
  focused: {
    purpose: 'One lead answers or makes the change',
    calls: (seats) => String(1 + checks(seats)),
  },
  goal: {
    purpose: 'An architect splits a larger change into packages, built in parallel',
    calls: (seats) => `${1 + checks(seats)} plus ${1 + checks(seats)} per package`,
  },
  council: {
    purpose: 'Every seat answers alone, then a chair draws the answers together',
    advanced: true,
    calls(seats, panel, options) {
      const members = Math.min(seats, panel);
      if (members < 2) return String(1 + checks(seats));
      const most = members * (options.rounds ?? 1) + (options.peerReview ? MAX_JUDGES : 0) + 2;
      return most > members + 2 ? `at most ${most}` : String(most);
    },
  },
  'best-of-n': {
    purpose: 'Several seats each do the whole job, and blind judges pick the best',
    advanced: true,
    calls: (seats, panel) =>
      `at most ${Math.max(2, panel) + (Math.min(seats, MAX_JUDGES) + 1) * checks(seats)}`,
  },
  auto: {
    purpose: 'A model reads the request and picks the smallest mode that fits',
    calls: () => '1, then those of the mode it picks',
  },
} satisfies Record<string, Route>;

export type ModeName = keyof typeof ROUTES;

export const ChosenRoute = z.object({ mode: z.string(), calls: z.string(), reason: z.string().optional() });
export type ChosenRoute = z.infer<typeof ChosenRoute>;

// Tools that tell an agent who is there.
import * as z from 'zod';
import { tool } from './tool.ts';

export const SEAT_TOOLS = {
  list_seats: tool({
    title: 'List the seats',
    description: 'The models that the user has, by the ids that other tools take.',
    input: z.object({}),
    readOnly: true,
    async use(input, { call }) {
      const { seats } = await call('seat.list', input);
      return {
        seats: seats.map(({ id, model, family, billing, enabled, lead, health }) => ({
          id,
          model,
          family,
          billing,
          enabled,
          lead,
          health: health.state,
        })),
      };
    },
  }),
  seat_health: tool({
    title: "Check the seats' health",
    description: 'Whether each seat can answer now, and if not, why and until when. It makes no paid call.',
    input: z.object({}),
    readOnly: true,
    async use(input, { call }) {
      const { seats, lowQuota } = await call('seat.list', input);
      return {
        seats: seats.map(({ id, model, enabled, health }) => ({ id, model, enabled, ...health })),
        lowQuota,
      };
    },
  }),
  model_scores: tool({
    title: 'Compare the models',
    description:
      'How each model has done in this project. Each figure is a mean over n cases; "council" is its blind score, from councils that are revealed or closed.',
    input: z.object({}),
    readOnly: true,
    use: (input, { call }) => call('score.list', input),
  }),
};

// Lets a seat put a question to the person, and wait for the answer.
import { tagged } from '../../protocol/text/markup.ts';
import { field } from '../../protocol/tool-spec.ts';
import { inScope, type Tool } from './tool.ts';

const GUIDE = `One exception to having nobody to ask: if the request can be read in ways that lead to very different work, and the project does not settle it, you may ask the developer, all at once:

SKILL: ask_user {"question": "…"}

The run then waits for them, perhaps for hours, so never ask for permission or for what you can find out.`;

const SPEC = {
  description:
    'Asks the developer, all at once, if the request can be read in ways that lead to very different work and the project does not settle it. The run then waits for them, perhaps for hours, so never ask for permission or for what you can find out.',
  parameters: field.object({ question: field.text() }),
};

/** Each answer is also handed to `heard`, for those who come after this conversation. */
export function questionFrom(heard: (guidance: string) => void): Tool {
  return inScope(
    'ask_user',
    'external',
    async (run, { args: { question }, seat, session }) => {
      if (typeof question !== 'string' || question.trim() === '')
        return { ok: false, text: 'Give it as {"question": "…"}.' };
      const { text } = await run.wait('question', {
        kind: 'question',
        title: `Answer ${seat}`,
        detail: question,
      });
      if (text) {
        const said = `I was asked: ${question}\n\nMy answer: ${text}`;
        heard(said);
        session.standing.push(tagged('guidance', said));
      }
      return {
        ok: true,
        text: text
          ? `The developer answers:\n${tagged('guidance', text)}`
          : 'The developer leaves it to you. Take the most reasonable reading, and say which.',
      };
    },
    { guide: GUIDE, spec: SPEC },
  );
}

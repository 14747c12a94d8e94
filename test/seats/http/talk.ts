// A conversation with tools, held with an HTTP seat as the engine would hold it.
import { field } from '../../../src/protocol/tool-spec.ts';
import { KEY, providerFor } from '../../support/native/http-seats.ts';
import { poolOf, turn } from '../../support/seat-pool.ts';

const TOOLS = [
  {
    name: 'read_file',
    description: 'Reads.',
    parameters: field.object({ path: field.text() }),
    readOnly: true,
  },
  { name: 'write_file', description: 'Writes.', parameters: field.object({ content: field.text() }) },
];
export const READS = {
  calls: [
    ['read_file', { path: 'a' }],
    ['read_file', { path: 'b' }],
  ],
};

export function talkWith(seat: object) {
  const pool = poolOf({ seat });
  Object.assign(pool.machine.env, KEY);
  const messages = [turn('Begin.')];
  /** After a reply, its calls are answered with `result`, and `text` follows. */
  const next = async (request = {}, result = {}, text = '') => {
    const key = `call:${messages.length}`;
    const reply = await pool.ask('seat', { key, tools: TOOLS, messages, ...request });
    if (!reply.ok) return reply;
    const results = reply.calls?.map(({ id, name }) => ({
      id,
      name,
      ok: true,
      text: 'It is so.',
      ...result,
    }));
    // By way of the log.
    const { calls, native, by } = JSON.parse(JSON.stringify(reply));
    messages.push(
      { ...turn(reply.text, [], 'assistant'), calls, native, by },
      { ...turn(results ? text : 'Go on.'), results },
    );
    return reply;
  };
  return { ...pool, messages, next };
}

/** The model says these in order, and then the last again. */
export async function talkOn(name: string, lines: object[], settings = {}, pages = {}) {
  let said = 0;
  const provider = await providerFor(name, () => lines[Math.min(said++, lines.length - 1)], pages);
  return { ...provider, ...talkWith({ ...provider.seat, ...settings }) };
}

// How long a prompt takes to leave each agent CLI, cold and warmed, and how many bytes the CLI adds to it.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { benchOf } from '../support/bench.ts';
import { modelServer } from '../support/model-server.ts';
import { tools } from '../support/tools.ts';

const CALLS = 5;
/** The model's time to answer, during which the next process loads. */
const REPLY_MS = 5000;
const OWN_BYTES = 'Be brief.hi'.length;

for (const [kind, route] of Object.entries({ claude: '', codex: '/v1', gemini: '' })) {
  test.runIf(tools[kind]).each([false, true])(`${kind}, warm: %s`, async (warm) => {
    let arrived = 0;
    const server = await modelServer(async () => {
      arrived = performance.now();
      await sleep(warm ? REPLY_MS : 0);
      return 'Yes.';
    });
    const seat = { kind, command: [tools[kind]], baseUrl: server.url + route, apiKeyEnv: 'SEAT_KEY', warm };
    const { ask, machine } = benchOf({ seat });
    machine.env.SEAT_KEY = 'a-key-for-the-loopback-server';

    const times = [];
    for (let call = 0; call <= CALLS; call++) {
      const began = performance.now();
      expect(await ask('seat')).toMatchObject({ text: 'Yes.' });
      if (call > 0) times.push(Math.round(arrived - began));
    }
    const median = times.toSorted((a, b) => a - b)[Math.floor(CALLS / 2)];
    const added = Buffer.byteLength(server.requests[0].text) - OWN_BYTES;
    console.log(
      `${kind} ${warm ? 'warmed' : 'cold'}: median ${median} ms of ${times.join(', ')}; adds ${added} bytes`,
    );
  });
}

// node scripts/record-stored.mjs runs|records VERSION: after a build, records what every later version must open.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Recording } from './lib/recording.mjs';
import { fail, ROOT } from './lib/shell.mjs';

const PASS = '{"verdict": "PASS"}';

/** @type {(target: string) => void} */
function runs(target) {
  const replies = {
    lead: 'Counted on.\nEDIT: count.txt\n<<<<<<< SEARCH\ntwo\n=======\ntwo\nthree\n>>>>>>> REPLACE\nEND EDIT\nDELETE: old.txt\n',
    architect: JSON.stringify({
      packages: [{ id: 'notes', title: 'Notes', owner: 'bob', outputs: ['docs/notes.txt'] }],
    }),
    author: 'ARTIFACT: docs/notes.txt\nnotes\nEND ARTIFACT\n',
    reviewer: PASS,
  };
  const user = new Recording(replies, { 'count.txt': 'one\r\ntwo\r\n', 'old.txt': 'old\n' });
  user.gang8(4, 'ask', '--calls', '1', 'paused');
  user.gang8(0, 'ask', 'delivered');
  user.gang8(0, 'approve', 'latest');
  user.gang8(0, 'goal', 'waiting');
  user.keep('runs', target);
}

/**
 * What a project keeps beside its runs: a blind council, a chat and a decision.
 * @type {(target: string) => void}
 */
function records(target) {
  const user = new Recording({ lead: 'Tabs.', panelist: 'Spaces.', reviewer: PASS }, { 'a.txt': 'a\n' });
  const call = (name, input) => user.gang8(0, 'call', name, JSON.stringify(input));
  const { council, hats } = call('council.start', { prompt: 'Tabs or spaces?' });
  call('council.ask', { council, hat: hats[0].hat, prompt: 'Why?' });
  call('council.score', { council, scores: [{ hat: hats[0].hat, score: 7, notes: 'Brief.' }] });
  const { chat } = call('chat.start', { seat: 'bob', prompt: 'Which do you use?' });
  call('chat.send', { chat, prompt: 'Always?' });
  call('decision.record', { run: 'latest', choice: 'Spaces', reasons: ['They look the same everywhere'] });
  user.keep('.', target);
}

const [part, version = ''] = process.argv.slice(2);
const [record, folder] = { runs: [runs, 'stored'], records: [records, 'records'] }[part] ?? [];
if (!record || !/^v\d+$/.test(version)) fail('Name "runs" or "records", and then a version such as v2.');
const target = join(ROOT, 'test', 'fixtures', folder, version);
if (existsSync(target)) fail(`${target} is already recorded, and a released format is never recorded again.`);
record(target);
console.log(`Recorded ${target}`);

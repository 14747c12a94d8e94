// The editor's model API with tools, against a provider that holds us to Copilot's rules.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gang8Json } from '../../support/cli.ts';
import { folderOf } from '../../support/editor/other-extensions.ts';
import { echoing } from '../../support/native/echoing.ts';
import { type Model, REQUEST, Scenario, WINDOW } from '../../support/native/scenario.ts';
import { listen } from '../../support/stand-ins/loopback.ts';
import type { Neighbourhood } from './neighbourhood.ts';

const CHARS_PER_TOKEN = 3;

/** It passes each request on to the test, which outlives the extension host. */
export const RELAY = `
  const model = (id) => ({ id, name: id, family: id, version: '1', maxInputTokens: ${WINDOW}, maxOutputTokens: 4000, capabilities: { toolCalling: true } });
  const plain = (part) =>
    part instanceof vscode.LanguageModelTextPart ? { text: part.value }
    : part instanceof vscode.LanguageModelToolCallPart ? { call: part.callId, name: part.name, input: part.input }
    : part instanceof vscode.LanguageModelToolResultPart ? { result: part.callId, text: part.content.map(({ value }) => value).join('') }
    : part.mimeType ? { marker: Buffer.from(part.data).toString() } : { thought: part.value };
  const real = ({ text, call, name, input, marker, thought }) =>
    call ? new vscode.LanguageModelToolCallPart(call, name, input)
    : marker ? new vscode.LanguageModelDataPart(Buffer.from(marker), 'stateful_marker')
    : thought ? new vscode.LanguageModelThinkingPart(thought) : new vscode.LanguageModelTextPart(text);
  exports.activate = () => vscode.lm.registerLanguageModelChatProvider('strict', {
    provideLanguageModelChatInformation: async () => ['able', 'plain', 'deaf'].map(model),
    provideTokenCount: async (_model, text) => Math.ceil(text.length / ${CHARS_PER_TOKEN}),
    async provideLanguageModelChatResponse({ id }, given, { tools = [], toolMode }, progress) {
      const messages = given.map(({ role, content }) => ({ isReply: role === 2, parts: content.map(plain) }));
      const body = JSON.stringify({ id, messages, tools, isForced: toolMode === 2, host: process.pid });
      const address = require('fs').readFileSync(__dirname + '/address', 'utf8');
      const { parts, error } = await (await fetch(address, { method: 'POST', body })).json();
      if (error) throw new Error(error);
      for (const part of parts) progress.report(real(part));
    },
  });`;

async function provide({ user }: Neighbourhood, model: Model) {
  const state = { host: 0, faults: [] as string[], replayed: 0, lost: 0 };
  const replies = new Map();
  const textOf = (messages) =>
    messages.flatMap(({ parts }) => parts.map(({ text, input }) => text ?? JSON.stringify(input))).join('\n');
  const { url, close } = await listen(async (_request, body, response) => {
    const { id, messages, tools, isForced, host } = JSON.parse(body);
    const must = (holds: unknown, fault: string) => holds || state.faults.push(fault);
    state.host = host;
    if (id === 'plain' && tools.length > 0)
      return response.end(JSON.stringify({ error: 'This model does not support tools.' }));
    must(!isForced, 'A tool was forced.');
    must(
      (textOf(messages) + JSON.stringify(tools)).length / CHARS_PER_TOKEN <= WINDOW,
      'Messages would be dropped.',
    );
    messages.forEach(({ isReply, parts }, at) => {
      must(parts.length > 0 && parts.every(({ text }) => text !== ''), 'A message or a part is empty.');
      const calls = parts.flatMap(({ call }) => call ?? []);
      if (!isReply || calls.length === 0) return;
      must(
        String(messages[at + 1]?.parts.map(({ result }) => result)) === String(calls),
        'The results are not alone, or not all there.',
      );
      const sent = replies.get(calls[0]);
      const isKept = sent.host === host;
      must(
        JSON.stringify(parts) === JSON.stringify(sent.whole.slice(isKept ? 0 : 2)),
        `A reply came back changed: ${JSON.stringify(parts)}`,
      );
      state[isKept ? 'replayed' : 'lost']++;
    });
    const news = textOf(messages.slice(messages.findLastIndex(({ isReply }) => isReply) + 1));
    const { text = '', calls = [] } =
      id === 'deaf'
        ? { text: 'Hello.' }
        : await model({ tools: tools.map(({ name }) => name), all: textOf(messages), news });
    const n = replies.size;
    const hidden = [{ thought: `thought ${n}` }, { marker: `marker ${n}` }];
    const made = calls.map(([name, input], at) => ({ call: `call_${n}_${at}`, name, input }));
    replies.set(`call_${n}_0`, { host, whole: [...hidden, ...(text ? [{ text }] : []), ...made] });
    const pieces = (text.match(/.{1,5}/gs) ?? []).map((piece) => ({ text: piece }));
    response.end(JSON.stringify({ parts: [hidden[0], ...pieces, ...made, hidden[1]] }));
  });
  onTestFinished(close);
  writeFileSync(join(folderOf(user, 'test.relay'), 'address'), url);
  return state;
}

const seat = (model: string, rest = {}) => ({ kind: 'vscode', vendor: 'strict', model, ...rest });

export function toolCallingTests(shared: Neighbourhood) {
  test('the probe and the Roster tell tools from text, and say why a seat fell back', async () => {
    const { user, editor } = shared;
    const state = await provide(shared, echoing);
    user.configure({
      seats: {
        able: seat('able'),
        plain: seat('plain'),
        deaf: seat('deaf'),
        typed: seat('able', { tools: 'text' }),
      },
    });
    await editor.command('Gang of 8: Probe Seats');
    const told = editor.notification(
      'The probe did not work for deaf. able, plain and typed answered, and used the tool.',
    );
    await expect.poll(() => told.innerText()).toContain('deaf: The tool did not work');
    await editor.showViews();
    // Advice from before would move the rows as it goes.
    await editor.view('Roster').locator('.message').waitFor({ state: 'hidden' });
    await editor.row('Roster', 'fell back to text').hover();
    await editor.page
      .locator('.monaco-hover', { hasText: 'This model does not support tools. "Gang of 8: Probe Seats"' })
      .waitFor();
    await editor.screenshot('roster with tools');
    expect(await editor.view('Roster').locator('.label-description').allInnerTexts()).toEqual([
      'ready · lead · tools · able',
      'ready · fell back to text · plain',
      'ready · tools · deaf',
      'same family · ready · text · able',
    ]);
    expect(state).toMatchObject({ faults: [], replayed: 1 });
  });

  test('a prompt that the provider would cut is not sent, whatever window the config claims', async () => {
    const { user, finished } = shared;
    const state = await provide(shared, echoing);
    user.configure({ seats: { able: seat('able', { window: 500_000 }) } });
    // Only the tools take it over the limit.
    const { error } = await finished({ prompt: 'word '.repeat((WINDOW * CHARS_PER_TOKEN - 7000) / 5) });
    expect(error.message).toContain('the editor gives able a window of 24,000 tokens');
    expect(state.host).toBe(0);
  });

  test('the shared scenario, with the extension host killed in the middle', async () => {
    const { user, editor, inside } = shared;
    const scenario = new Scenario();
    const state = await provide(shared, scenario.model);
    for (const name of readdirSync(user.project)) rmSync(join(user.project, name), { recursive: true });
    scenario.prepare(user, seat('able'));
    const killed = new Promise((resolve) => {
      scenario.kill = () => {
        resolve(process.kill(state.host, 'SIGKILL'));
      };
    });
    const { run } = await inside(({ gang }, prompt) => gang.call('run.start', { prompt }), REQUEST);
    await killed;
    rmSync(join(folderOf(user, 'test.driver'), 'port'), { force: true });
    await editor.page.reload();
    await editor.showViews();

    const offer = await inside(async ({ gang }, run) => {
      await gang.call('run.resume', { run });
      return gang.call('run.wait', { run });
    }, run);
    expect([offer.error, offer.degraded, offer.warnings, state.faults]).toEqual([null, [], [], []]);
    expect(offer).toMatchObject({ check: { outcome: 'passed' }, usage: { calls: scenario.heard.length } });
    await gang8Json(user, 'approve', run);
    scenario.expectDone(user);
    expect(Math.min(state.replayed, state.lost)).toBeGreaterThan(0);
  });
}

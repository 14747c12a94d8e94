// A model provider on loopback, speaking Anthropic's messages and OpenAI's chat completions.
import type { ServerResponse } from 'node:http';
import { onTestFinished } from 'vitest';
import { listen } from './loopback.ts';

/** `reply` returns the text to stream, or writes the response itself and returns nothing. */
export async function modelServer(reply: (request, response: ServerResponse) => string | undefined) {
  const requests = [];
  const server = await listen(({ url, method, headers }, body, response) => {
    const stream = method === 'POST' && STREAMS[new URL(url, 'http://localhost').pathname.split('/').at(-1)];
    if (!stream) return response.writeHead(404).end();
    const request = { url, headers, body: JSON.parse(body) };
    requests.push(request);
    const text = reply(request, response);
    if (text === undefined) return;
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(stream(text.match(/[\s\S]{1,20}/gu) ?? [], request.body.model));
  });
  onTestFinished(server.close);
  return { url: server.url, requests };
}

export function sse(...events: unknown[]) {
  return events
    .map(
      (data) =>
        `${data.type ? `event: ${data.type}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
    )
    .join('');
}

const STREAMS = {
  completions: (pieces: string[], model: string) =>
    sse(
      ...pieces.map((content) => ({ model, choices: [{ delta: { content } }] })),
      { choices: [{ delta: {}, finish_reason: 'stop' }] },
      { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } },
      '[DONE]',
    ),
  messages: (pieces: string[], model: string) =>
    sse(
      {
        type: 'message_start',
        message: {
          id: 'msg_1',
          type: 'message',
          role: 'assistant',
          model,
          content: [],
          usage: { input_tokens: 100, output_tokens: 1 },
        },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ...pieces.map((text) => ({
        type: 'content_block_delta',
        index: 0,
        delta: { type: 'text_delta', text },
      })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 10 } },
      { type: 'message_stop' },
    ),
};

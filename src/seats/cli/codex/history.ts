// A conversation as the items of OpenAI's Responses, which a codex thread can be given.
import type { Image, Turn } from '../../../engine/ports/seats.ts';
import { dataUrl } from '../../api/tool-calls.ts';
import type { Result } from '../sessions/held-calls.ts';
import { textOf } from '../sessions/mcp.ts';

export interface Item {
  type?: string;
  role?: string;
  name?: string;
  call_id?: string;
  arguments?: string;
  content?: { text?: string }[];
}

/** Only the text tells the model that a call failed. */
export function outputOf({ ok, text }: Result): string {
  return ok ? textOf(text) : `Error: ${text}`;
}

export function itemsOf(turn: Turn): object[] {
  const { role, text, images, calls = [], results = [], native } = turn;
  if (role === 'assistant') {
    if (native) return native as Item[];
    return [
      ...(text ? [{ type: 'message', role, content: [{ type: 'output_text', text }] }] : []),
      ...calls.map(({ id, ...call }) => ({ type: 'function_call', call_id: id, ...call })),
    ];
  }
  const outputs = results.map((result) => ({
    type: 'function_call_output',
    call_id: result.id,
    output: result.images?.length ? contentOf(outputOf(result), result.images) : outputOf(result),
  }));
  const content = contentOf(text, images);
  return [...outputs, ...(content.length > 0 ? [{ type: 'message', role, content }] : [])];
}

function contentOf(text: string, images: Image[]): object[] {
  return [
    ...(text ? [{ type: 'input_text', text }] : []),
    ...images.map((image) => ({ type: 'input_image', image_url: dataUrl(image) })),
  ];
}

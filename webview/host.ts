// The panel's line to the editor.
import type { FromPanel, ToPanel } from '../src/protocol/panel.ts';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const editor = acquireVsCodeApi();

export function send(message: FromPanel): void {
  editor.postMessage(message);
}

/** Returns the function that stops listening. */
export function listen(listener: (message: ToPanel) => void): () => void {
  const onMessage = (event: MessageEvent<ToPanel>): void => listener(event.data);
  window.addEventListener('message', onMessage);
  return () => window.removeEventListener('message', onMessage);
}

// The variables that keep a test's machine to itself: no usual port, no login shell and no outside host.
import { createServer } from 'node:net';

// Every provider is reached by HTTPS, and this proxy hangs up on whoever calls.
const wall = createServer((socket) => socket.destroy()).unref();
await new Promise<void>((resolve) => wall.listen(0, '127.0.0.1', resolve));

export const SEALED = {
  GANG8_OLLAMA_URL: 'off',
  GANG8_LLAMACPP_URL: 'off',
  GANG8_VLLM_URL: 'off',
  GANG8_OPENROUTER_URL: 'off',
  GANG8_LOGIN_SHELL: 'off',
  HTTPS_PROXY: `http://127.0.0.1:${wall.address().port}`,
  NO_PROXY: 'localhost,127.0.0.1,[::1]',
};

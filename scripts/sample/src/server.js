import { createServer } from 'node:http';
import { greet } from './greet.js';

export const server = createServer((request, response) => {
  const name = new URL(request.url, 'http://localhost').searchParams.get('name');
  response.setHeader('content-type', 'text/plain; charset=utf-8');
  response.end(greet(name));
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { greet } from '../src/greet.js';

test('greets by name, or a stranger', () => {
  assert.equal(greet('Ada'), 'Hello, Ada!');
  assert.equal(greet(' '), 'Hello, stranger!');
});

// What counts as a test, and as a change to one.
import { expect, test } from 'vitest';
import { compareTests, testsIn } from '../../../src/policy/tests/declared-tests.ts';
import { roleOf } from '../../../src/policy/tests/test-files.ts';

test.each([
  ['spec/support/seed.rb', 'test'],
  ['packages/api/spec/seed.js', 'test'],
  ['src/snapshots/page.html', 'test'],
  ['src/test-utils/index.js', 'test'],
  ['internal/testutil/fake.go', 'test'],
  ['src/setupTests.ts', 'test'],
  ['.pytest.ini', 'set-up'],
  ['shop/spec/parser.py', 'code'],
  ['src/spec/parser.ts', 'code'],
  ['core/snapshots/store.go', 'code'],
  ['src/click/testing.py', 'code'],
])('%s is %s', (path, role) => {
  expect(roleOf(path, '')).toBe(role);
});

test("a test's description and its neighbours are no part of it", () => {
  const before = 'def test_a():\n    """It should hold."""\n    assert a()\n';
  const changes = (after) => compareTests(testsIn('test_a.py', before), testsIn('test_a.py', after));
  expect(changes(`${before.replace('should hold', 'holds')}\n\ndef helper():\n    pass\n`)).toMatchObject({
    changed: [],
    weakened: [],
  });
  expect(changes(before.replace('assert ', ''))).toMatchObject({ changed: ['test_a'], weakened: ['test_a'] });
});

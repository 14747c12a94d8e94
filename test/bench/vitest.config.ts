// For benchmarks that need the tests' servers and machines.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/bench/*.bench.ts'], testTimeout: 300_000, maxWorkers: 1 },
});

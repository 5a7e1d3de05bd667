import { defineConfig } from 'vitest/config';
import { SOURCE_ALIASES } from './tools/project.ts';

export default defineConfig(({ mode }) => ({
  resolve: { alias: SOURCE_ALIASES },
  test: {
    include: [mode === 'package' ? 'test/package/*.check.ts' : 'test/**/*.test.ts'],
    // One worker that keeps its modules, so that every file shares one browser with the engines already loaded.
    maxWorkers: 1,
    isolate: false,
    // Software rendering on a busy machine is slow; this only ends a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));

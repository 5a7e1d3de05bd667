import { defineConfig } from 'vitest/config';
import { SOURCE_ALIASES } from './tools/project.ts';

export default defineConfig(({ mode }) => ({
  resolve: { alias: SOURCE_ALIASES },
  test: {
    include: [mode === 'package' ? 'test/package/*.check.ts' : 'test/**/*.test.ts'],
    // Workers keep their modules, so that files share a browser with the engines already loaded. Compiling a shader
    // takes only one core, hence the second.
    maxWorkers: 2,
    isolate: false,
    // Software rendering on a busy machine is slow; this only ends a hang.
    testTimeout: 360_000,
    hookTimeout: 360_000,
  },
}));

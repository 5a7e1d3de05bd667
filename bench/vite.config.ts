import { defineConfig } from 'vite';
import { SOURCE_ALIASES } from '../tools/project.ts';

export default defineConfig({
  root: import.meta.dirname,
  base: './',
  resolve: { alias: SOURCE_ALIASES },
  build: { outDir: 'dist', chunkSizeWarningLimit: 4000, reportCompressedSize: false },
});

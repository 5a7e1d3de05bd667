/** Builds the published package into dist/. */
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build, type InlineConfig } from 'vite';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...peerDependencies });
const external = (id: string): boolean =>
  id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`));
const outDir = process.argv[2] ?? 'dist';

const library = (entry: Record<string, string>, options: InlineConfig['build'], output: object): InlineConfig => ({
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  worker: { format: 'iife' },
  ssr: { noExternal: true, external: packages },
  build: {
    outDir,
    emptyOutDir: false,
    target: 'es2022',
    minify: false,
    lib: { entry, formats: ['es'] },
    rolldownOptions: { external, input: entry, output: { entryFileNames: '[name].js', ...output } },
    ...options,
  },
});

rmSync(outDir, { recursive: true, force: true });

// Few files, which Node loads faster.
const node = { cli: 'src/cli/main.ts', gltf: 'src/gltf.ts' };
await build(
  library(
    node,
    { ssr: true, license: { fileName: 'THIRD-PARTY-LICENSES.md' } },
    { chunkFileNames: 'node-[name]-[hash].js' },
  ),
);
// The benchmarks time the command line as it is shipped, and need nothing else.
if (process.argv[3] === '--cli-only') process.exit();

// A file a module, so that a bundler leaves out every capability that is not imported.
const browser = {
  index: 'src/index.ts',
  pbr: 'src/pbr.ts',
  ...Object.fromEntries(
    ['babylon', 'three', 'three-webgpu', 'react'].map((name) => [name, `src/engines/${name}/index.ts`]),
  ),
};
const modules = library(browser, {}, { preserveModules: true, preserveModulesRoot: 'src' });
// The inlined worker is a string, which a user's bundler cannot minify.
await build({ ...modules, worker: { format: 'iife', rolldownOptions: { output: { minify: true } } } });

// One file with nothing to resolve, since it is served as it is.
const output = { entryFileNames: 'worker.js', minify: true, codeSplitting: false };
const license = { fileName: 'WORKER-LICENSES.md' };
// The package says that no module has side effects, and the light's entry has nothing else.
const keepEntries = {
  name: 'keep-entries',
  transform: (code: string, id: string) => (id.endsWith('/worker.ts') ? { code, moduleSideEffects: true } : null),
};
await build({
  ...library({ worker: 'src/worker.ts' }, { license, rolldownOptions: { output } }, {}),
  plugins: [keepEntries],
});

execSync(`npx tsc -p tsconfig.build.json --outDir ${JSON.stringify(`${outDir}/types`)}`, { stdio: 'inherit' });

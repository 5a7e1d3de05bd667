import { createHash } from 'node:crypto';
import {
  createReadStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';
import { ROOT } from '../project.ts';

const PREFIX = '/@engines/';
const PACKAGES = ['three', '@babylonjs/core', '@babylonjs/loaders'];
const THREE_FILES: Record<string, string> = {
  three: 'three',
  'three/webgpu': 'three-webgpu',
  'three/tsl': 'three-tsl',
};

/** Where a page finds an engine import. All of Babylon is one file, since its thousands of modules load slowly. */
export function engineUrl(specifier: string): string | undefined {
  if (/^@babylonjs\/(core|loaders)(?!\/assets\/)/.test(specifier)) return `${PREFIX}babylon.js`;
  return Object.hasOwn(THREE_FILES, specifier) ? `${PREFIX}${THREE_FILES[specifier]}.js` : undefined;
}

async function bundle(dir: string): Promise<void> {
  const { build } = await import('rolldown');
  // Names are kept for readable stack traces.
  const output = { dir, minify: { compress: false, mangle: false }, comments: false };
  const shared = { cwd: ROOT, treeshake: false, logLevel: 'silent' } as const;
  const input = Object.fromEntries(Object.entries(THREE_FILES).map(([specifier, name]) => [name, specifier]));
  await build({ ...shared, input, output });
  await build({
    ...shared,
    input: { babylon: join(ROOT, 'tools/serve/babylon.js') },
    output: { ...output, codeSplitting: false },
  });
  for (const name of readdirSync(dir)) writeFileSync(join(dir, name), gzipSync(readFileSync(join(dir, name))));
}

/** Bundles once for each set of versions. The folder appears whole, so that runs side by side cannot race. */
async function cachedBundles(): Promise<string> {
  const hash = createHash('sha256').update(readFileSync(fileURLToPath(import.meta.url)));
  hash.update(readFileSync(join(ROOT, 'tools/serve/babylon.js')));
  for (const name of PACKAGES) hash.update(readFileSync(join(ROOT, 'node_modules', name, 'package.json')));
  const dir = join(ROOT, '.cache', `engines-${hash.digest('hex').slice(0, 12)}`);
  if (existsSync(dir)) return dir;
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const draft = mkdtempSync(`${dir}-draft-`);
  try {
    await bundle(draft);
    if (!existsSync(dir)) renameSync(draft, dir);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return dir;
}

/** Serves the engines as ready-made, compressed files, which Vite never has to read. */
export async function bundledEngines(): Promise<Plugin> {
  const dir = await cachedBundles();
  return {
    name: 'bundled-engines',
    enforce: 'pre',
    resolveId: (id) => (id.startsWith(PREFIX) ? id : engineUrl(id)),
    load: (id) => (id.startsWith(PREFIX) ? '' : undefined),
    configureServer({ middlewares }) {
      middlewares.use(PREFIX, (request, response, next) => {
        response.setHeader('Content-Type', 'text/javascript').setHeader('Content-Encoding', 'gzip');
        createReadStream(join(dir, basename(request.url!)))
          .on('error', next)
          .pipe(response);
      });
    },
  };
}

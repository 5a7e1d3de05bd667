import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build } from 'esbuild';
import { createServer, normalizePath, type Plugin, type ServerOptions } from 'vite';
import { PUBLIC_NAMES, ROOT } from '../project.ts';
import { bundledEngines, engineUrl } from './engines.ts';

export interface SourceServer {
  /** With no slash at the end. */
  origin: string;
  /** Makes one file, from anywhere on disk, fetchable by pages. */
  share(file: string): string;
  close(): Promise<void>;
}

/** An empty page in which the public names and the engines can be imported by name. */
function blankPage(): string {
  const imports = Object.fromEntries([
    ...Object.entries(PUBLIC_NAMES).map(([name, file]) => [name, `/${normalizePath(relative(ROOT, file))}`]),
    ...['@babylonjs/core', 'three', 'three/webgpu', 'three/tsl'].map((name) => [name, engineUrl(name)]),
    ['three/addons/', '/node_modules/three/examples/jsm/'],
  ]);
  return `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script type="importmap">${JSON.stringify({ imports })}</script><body style="margin: 0">`;
}

function routes(shared: Map<string, string>): Plugin {
  return {
    name: 'routes',
    enforce: 'pre',
    resolveId: (id) => (Object.hasOwn(PUBLIC_NAMES, id) ? normalizePath(PUBLIC_NAMES[id]) : undefined),
    configureServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        const { pathname, search } = new URL(request.url!, 'http://localhost');
        const file = shared.get(pathname);
        if (file) createReadStream(file).on('error', next).pipe(response);
        else if (pathname === '/blank') response.setHeader('Content-Type', 'text/html').end(blankPage());
        else if (pathname === '/') response.writeHead(302, { Location: `/demo/${search}` }).end();
        else next();
      });
    },
  };
}

/** Each start of a worker would otherwise ask for its forty modules one by one. */
const bundledWorkers: Plugin = {
  name: 'bundled-workers',
  enforce: 'pre',
  async load(id) {
    if (!id.includes('?worker_file')) return undefined;
    const { outputFiles, metafile } = await build({
      entryPoints: [id.split('?')[0]],
      absWorkingDir: ROOT,
      bundle: true,
      format: 'esm',
      metafile: true,
      write: false,
    });
    for (const input of Object.keys(metafile.inputs)) this.addWatchFile(join(ROOT, input));
    return outputFiles[0].text;
  },
};

/** Serves the project's source, compiling only the modules that a page asks for. By default on a free port. */
export async function serveSource(options: ServerOptions = { port: 0, watch: null }): Promise<SourceServer> {
  const shared = new Map<string, string>();
  const server = await createServer({
    configFile: false,
    root: ROOT,
    cacheDir: join(ROOT, '.cache/vite'),
    appType: 'mpa',
    logLevel: 'error',
    clearScreen: false,
    plugins: [await bundledEngines(), bundledWorkers, routes(shared)],
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', forwardConsole: false, ...options },
  });
  await server.listen();
  return {
    origin: new URL(server.resolvedUrls!.local[0]).origin,
    share(file) {
      const path = `/@shared/${randomUUID()}/${encodeURIComponent(basename(file))}`;
      shared.set(path, file);
      return path;
    },
    close: () => server.close(),
  };
}

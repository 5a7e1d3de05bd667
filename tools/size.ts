/** Prints what importing each capability alone adds to a user's bundle: minified, gzipped, and without the engine. */
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { rolldown } from 'rolldown';

const CAPABILITIES = ['lightForest', 'barkMaterial', 'growMoss', 'hangMoss', 'softSun', 'woodMaterial', 'plantForest'];

async function gzippedKilobytes(entry: string, name: string): Promise<number> {
  const source = `export { ${name} } from ${JSON.stringify(resolve(`dist/${entry}.js`))};`;
  const user = {
    name: 'user',
    resolveId: (id: string) => (id === 'user' ? id : null),
    load: (id: string) => (id === 'user' ? source : null),
  };
  const bundle = await rolldown({
    input: 'user',
    external: /^(three|@babylonjs)/,
    plugins: [user],
    logLevel: 'silent',
  });
  const { output } = await bundle.generate({ minify: true, comments: false });
  // A lazy chunk counts only if this capability can load it.
  const chunks = new Map(output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file] as const] : [])));
  const reached = new Set([output[0]]);
  for (const { code, imports, dynamicImports } of reached) {
    for (const file of [...imports, ...dynamicImports])
      if (chunks.has(file) && code.includes(file)) reached.add(chunks.get(file)!);
  }
  return [...reached].reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0) / 1000;
}

const table: Record<string, Record<string, number>> = {};
for (const name of CAPABILITIES) {
  for (const entry of ['babylon', 'three', 'three-webgpu']) {
    (table[name] ??= {})[entry] = Number((await gzippedKilobytes(entry, name)).toFixed(1));
  }
}
console.table(table);

/** What importing some names adds to a user's bundle, with the engine left out. */
import { gzipSync } from 'node:zlib';
import { rolldown } from 'rolldown';

export interface BundleSize {
  gzippedBytes: number;
  code: string;
}

export async function bundleSize(builtEntry: string, names: readonly string[]): Promise<BundleSize> {
  const source = `export { ${names.join(', ')} } from ${JSON.stringify(builtEntry)};`;
  const bundle = await rolldown({
    input: 'user',
    external: /^(three|@babylonjs)/,
    plugins: [
      { name: 'user', resolveId: (id) => (id === 'user' ? id : null), load: (id) => (id === 'user' ? source : null) },
    ],
  });
  const { output } = await bundle.generate({ minify: true, codeSplitting: false });
  return { gzippedBytes: gzipSync(output[0].code, { level: 9 }).length, code: output[0].code };
}

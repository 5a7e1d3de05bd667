import { photographUrl } from '../../demo/forest/materials.ts';
import type { DataTexture } from '../../src/core/texture.ts';
import { promisedBarkSet } from '../../src/textures/bark.ts';
import { BARK_SPECIES, type BarkSpecies } from '../../src/textures/bark-species.ts';
import { compare, time, type BrowserBenchmark } from '../measure.ts';

/** Making a 1K set, its shader's compiling included, beside decoding a scan's three 1K JPEGs that are already here. */
export default {
  engines: ['three-webgl'],
  async run({ createStage }) {
    await createStage();
    const species = Object.keys(BARK_SPECIES) as BarkSpecies[];
    const fetchMap = async (map: string) => (await fetch(photographUrl(`oak_${map}_1k.jpg`))).blob();
    const files = await Promise.all(['color', 'normal', 'roughness'].map(fetchMap));
    return compare({
      ours: (round) => time(() => (promisedBarkSet(species[round], 'medium').color as DataTexture).data),
      peers: { decode: () => time(() => Promise.all(files.map((file) => createImageBitmap(file)))) },
      rounds: species.length,
      warmUps: 0,
    });
  },
} satisfies BrowserBenchmark;

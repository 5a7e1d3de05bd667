// The peer of `pack`: each map of a scan, resized for each tier and given to the encoder, which makes the mips.
import { writeFileSync } from 'node:fs';
import { encodeToKTX2 } from 'ktx2-encoder';
import sharp from 'sharp';

for (const { input, output, side, options } of JSON.parse(process.argv[2])) {
  const { data, info } = await sharp(input).resize(side).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  writeFileSync(output, await encodeToKTX2(data, { ...options, imageDecoder: async () => ({ ...info, data }) }));
}

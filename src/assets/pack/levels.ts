import type { Document } from '@gltf-transform/core';
import { assemble } from '../../features/stand/assemble.ts';
import { encodeLevels } from '../../features/stand/baked.ts';
import { bakeImpostor, impostorTexelsFor } from '../../features/stand/impostor-bake.ts';
import { makeLevels } from '../../features/stand/levels.ts';
import { extentOf } from '../../features/stand/shape.ts';
import { documentParts } from '../model/parts.ts';
import { readFloats } from '../model/sampling.ts';

/** The levels of detail and the impostor of a document's scene, taken as one plant. */
export async function packLevels(document: Document): Promise<Uint8Array> {
  const pieces = (await documentParts(document)).map((part) => {
    const normal = part.primitive.getAttribute('NORMAL');
    const position = { size: 3, values: part.geometry.positions };
    return { ...part, attributes: { position, ...(normal && { normal: { size: 3, values: readFloats(normal, 3) } }) } };
  });
  const parts = assemble(pieces, 'The model');
  const impostor = await bakeImpostor(parts, impostorTexelsFor(extentOf(parts).size, 'medium'));
  return encodeLevels(parts, { recipes: await makeLevels(parts), impostor, mirror: 1 });
}

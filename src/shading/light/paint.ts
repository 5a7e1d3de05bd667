/** Stylised plants, whose flat colours are far brighter than any leaf or bark. */
import { min, type Vec3 } from '../gpu.ts';
import type { Ambient, Surface } from '../stages.ts';

export function deepenAlbedo(surface: Surface, deepening: Vec3): Surface {
  return { ...surface, albedo: surface.albedo.mul(deepening) };
}

/** Such plants pass so much light between them that they would glow in one another's colours. They may only be shaded. */
export function holdToStock(ambient: Ambient): Ambient {
  return { ...ambient, front: min(ambient.front, ambient.stock), behind: min(ambient.behind, ambient.stock) };
}

import type { Work } from '../../core/slices.ts';
import { basisOf, isCutOut, rasterise } from './raster.ts';
import type { Extent, PlantPart } from './shape.ts';

export interface Trunk {
  /** Near its foot, for collisions. */
  radius: number;
  /** An upright cylinder on the foot that is hidden in solid wood from every side, and so hides what is behind it. */
  coreRadius: number;
  coreHeight: number;
}

const [COLUMNS, ROWS, SIDES] = [128, 32, 6];
/** Room for the sides between those looked from, for simplified levels and for wind. */
const CORE_SHARE = 0.85;

export function* measureTrunk(parts: readonly PlantPart[], { top, radius }: Extent): Work<Trunk> {
  const solid = parts.filter(({ look, leafy }) => look.alphaMode === 'opaque' || !(leafy || isCutOut(look)));
  const halfWidth = Math.min(radius, top / 12);
  const step = (2 * halfWidth) / COLUMNS;
  const trunk = { radius: 0, coreRadius: 0, coreHeight: 0 };
  if (!(step > 0)) return trunk;
  const cores = new Float32Array(ROWS).fill(Infinity);
  for (let side = 0; side < SIDES; side++) {
    const window = { ...basisOf((Math.PI * side) / SIDES, 0), halfWidth, bottom: 0, top, columns: COLUMNS, rows: ROWS };
    const { depths } = yield* rasterise(solid, window);
    for (let row = 0; row < ROWS; row++) {
      const middle = row * COLUMNS + COLUMNS / 2;
      let [left, right] = [0, 0];
      while (left < COLUMNS / 2 && depths[middle - 1 - left] > -Infinity) left++;
      while (right < COLUMNS / 2 && depths[middle + right] > -Infinity) right++;
      cores[row] = Math.min(cores[row], left * step, right * step);
      if (!row) trunk.radius += ((left + right) * step) / 2 / SIDES;
    }
  }
  let narrowest = Infinity;
  cores.forEach((core, row) => {
    narrowest = Math.min(narrowest, CORE_SHARE * core);
    const height = (top * (row + 0.5)) / ROWS;
    if (narrowest * height > trunk.coreRadius * trunk.coreHeight)
      [trunk.coreRadius, trunk.coreHeight] = [narrowest, height];
  });
  return trunk;
}

const BANDS = 8;

/** How much a plant covers from the side, at even steps up its height, in shares of that height. */
export function* coveredWidths(parts: readonly PlantPart[], { top, radius }: Extent): Work<Float32Array> {
  const widths = new Float32Array(BANDS);
  for (let side = 0; top > 0 && side < 2; side++) {
    const { depths } = yield* rasterise(parts, {
      ...basisOf(1.5 * side, 0),
      halfWidth: radius,
      bottom: 0,
      top,
      columns: COLUMNS,
      rows: ROWS,
    });
    depths.forEach((depth, pixel) => {
      if (depth > -Infinity)
        widths[Math.floor((pixel * BANDS) / depths.length)] += (radius * BANDS) / depths.length / top;
    });
  }
  return widths;
}

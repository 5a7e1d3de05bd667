/** What leaves, bark, ground and walls send out, from the light that falls on them. */
import { CLEAR } from './direct.ts';
import { FACE_LIGHT, SCATTER, SKY_LEAN, SOURCE, SUN_LEAN, type Sources } from './flow.ts';
import { BACKWARD, EXPOSURE, forEachColumn, LEAFY, OPTICS, type Area } from './grid.ts';
import type { Daylight, Level } from './level.ts';
import { PATCH_DIRECTIONS, SKY, type SkyWeights } from './sky-weights.ts';
import { ALBEDO, CELL, FACE, NORMAL } from './walls/faces.ts';

/** The light on a surface: direct sky and sun, and scattered sky and sun. */
const light = /* @__PURE__ */ new Float64Array(4);
const albedo = /* @__PURE__ */ new Float64Array(3);

/** Writes the four radiances that leave a surface of `albedo` in `light`. The scattered part has the tint of `tints`. */
function reflect(target: Float32Array, to: number, tints: Float32Array, at: number): void {
  const total = tints[at] + tints[at + 1];
  const red = total > 0 ? tints[at + 2] / total : 1;
  const blue = total > 0 ? tints[at + 3] / total : 1;
  const white = (albedo[0] + albedo[1] + albedo[2]) / 3;
  const tinted = (albedo[0] * red + albedo[1] * Math.max(0, 3 - red - blue) + albedo[2] * blue) / 3;
  target[to] = light[0] * white + light[2] * tinted;
  target[to + 1] = light[1] * white + light[3] * tinted;
  target[to + 2] = albedo[0] * (light[0] + light[1] + (light[2] + light[3]) * red);
  target[to + 3] = albedo[2] * (light[0] + light[1] + (light[2] + light[3]) * blue);
}

function readScatter(scatter: Float32Array, at: number, x: number, y: number, z: number): void {
  for (let i = 0, lean = at + SKY_LEAN; i < 2; i++, lean += 3)
    light[2 + i] = Math.max(0, scatter[at + i] + scatter[lean] * x + scatter[lean + 1] * y + scatter[lean + 2] * z);
}

/** The sky's irradiance ÷ π on each face, from the patches themselves, since a window's light is too narrow for the moments. */
export function skyOnFaces({ grid: { faces, layers }, patches, sun }: Level, weights: SkyWeights): Float32Array {
  const count = patches.length / sun.length;
  return new Float32Array(faces.length / FACE).map((_, index) => {
    const face = index * FACE;
    const first = Math.floor(faces[face + CELL] / layers) * count * layers + (faces[face + CELL] % layers);
    let [seen, all] = [0, 0];
    PATCH_DIRECTIONS.forEach((towards, patch) => {
      const cosine =
        towards[0] * faces[face + NORMAL] +
        towards[1] * faces[face + NORMAL + 1] +
        towards[2] * faces[face + NORMAL + 2];
      if (cosine <= 0) return;
      all += cosine;
      if (patch < count) seen += cosine * weights[patch] * patches[first + patch * layers];
    });
    return seen / all / CLEAR;
  });
}

function lightFaces(
  { grid: { faces }, sun, scatter, faceSky, faceLight }: Level,
  towards: ArrayLike<number>,
  target: Float32Array,
): void {
  for (let index = 0, face = 0; face < faces.length; index++, face += FACE) {
    const at = faces[face + CELL];
    const [x, y, z] = [faces[face + NORMAL], faces[face + NORMAL + 1], faces[face + NORMAL + 2]];
    for (let i = 0; i < 3; i++) albedo[i] = faces[face + ALBEDO + i];
    light[0] = faceSky[index];
    light[1] = (sun[at] / CLEAR) * Math.max(0, x * towards[0] + y * towards[1] + z * towards[2]);
    const gathered = index * FACE_LIGHT;
    const cosines = faceLight[gathered + 4];
    if (cosines) for (let i = 0; i < 2; i++) light[2 + i] = faceLight[gathered + i] / cosines;
    else readScatter(scatter, at * SCATTER, x, y, z);
    reflect(target, index * 4, cosines ? faceLight : scatter, cosines ? gathered : at * SCATTER);
  }
}

export function findSources(level: Level, area: Area, { towardsSun }: Daylight, sources: Sources): void {
  const { grid, sky, sun, scatter } = level;
  const { columns, layers, depths, optics, slopes, groundAlbedo } = grid;
  const { cells, ground } = sources;
  const towards = Float64Array.from(towardsSun ?? [0, 0, 0]);

  const lightCell = (at: number): void => {
    const depth = depths[at];
    // Some light that a leaf scatters meets another before it leaves the cell (Smolander and Stenberg's recollision).
    const again = optics[at * OPTICS + LEAFY] * (1 + (optics[at * OPTICS + EXPOSURE] * Math.expm1(-depth)) / depth);
    let total = 0;
    for (let i = 0; i < 3; i++) {
      const once = optics[at * OPTICS + i];
      albedo[i] = (once * (1 - again)) / (1 - once * again) || 0;
      total += once;
    }
    const beam = towardsSun ? sun[at] / CLEAR : 0;
    const from = at * SCATTER;
    light[0] = sky[at * SKY];
    light[1] = beam / 4;
    light[2] = scatter[from];
    light[3] = scatter[from + 1];
    reflect(cells, at * SOURCE, scatter, from);
    // What reflects more than it transmits is brighter from the side of its light. 2/3 is the mean cosine of seen faces.
    const mean = total * (light[0] + light[1] + light[2] + light[3]);
    const lean = mean > 1e-12 ? optics[at * OPTICS + BACKWARD] / mean : 0;
    for (let axis = 0; axis < 3; axis++) {
      const direct = axis === 1 ? sky[at * SKY + 1] - sky[at * SKY + 2] : sky[at * SKY + 4 + axis / 2];
      const scattered = scatter[from + SKY_LEAN + axis] + scatter[from + SUN_LEAN + axis];
      cells[at * SOURCE + 4 + axis] = lean * (direct + beam * towards[axis] + 2 * scattered);
    }
  };

  forEachColumn(area, columns, (column) => {
    const at = column * layers;
    for (let layer = 0; layer < area.layers; layer++) if (depths[at + layer]) lightCell(at + layer);
    const y = 1 / Math.sqrt(slopes[column * 2] ** 2 + 1 + slopes[column * 2 + 1] ** 2);
    const x = -slopes[column * 2] * y;
    const z = -slopes[column * 2 + 1] * y;
    const through = Math.exp(-depths[at]);
    const seen =
      sky[at * SKY + 3] * (1 - y * y) +
      (sky[at * SKY + 1] * (y * y + y) + sky[at * SKY + 4] * x + sky[at * SKY + 5] * z) / 2;
    light[0] = Math.max(0, seen) * through;
    light[1] = (sun[at] / CLEAR) * Math.max(0, x * towards[0] + y * towards[1] + z * towards[2]) * through;
    readScatter(scatter, at * SCATTER, x, y, z);
    for (let i = 0; i < 3; i++) albedo[i] = groundAlbedo[column * 3 + i];
    reflect(ground, column * 4, scatter, at * SCATTER);
  });
  lightFaces(level, towards, sources.faces);
}

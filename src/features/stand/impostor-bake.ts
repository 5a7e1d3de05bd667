/** Draws a plant from all sides into two atlases, from which a shader relights it. */
import { inSlices, type Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';
import { linearOfByte, toSrgb, texelAt } from '../../core/texels.ts';
import type { Tier } from '../../core/tier.ts';
import { findingFoliage } from '../../scene/roles/foliage.ts';
import type { Role } from '../../scene/roles/role.ts';
import { IMPOSTOR_RING_RADIANS, IMPOSTOR_VIEWS } from '../../shading/stand/impostor.ts';
import { fitStrip, type Profile } from './impostor-outline.ts';
import { reachOf } from './plants.ts';
import { basisOf, rasterise, type Raster, type Window } from './raster.ts';
import { extentOf, type PlantPart } from './shape.ts';

/** The shading struct `ImpostorRing`: four rungs, in the plant's units, and where each lies in the atlas. */
export interface Ring {
  heights: number[];
  halfWidths: number[];
  depths: number[];
  vs: number[];
}

/** Both atlases are multiplied by coverage, so that their mips are true means. */
export interface Impostor {
  width: number;
  height: number;
  /** sRGB colour, and coverage. */
  colors: Uint8Array;
  /** The normal across and up the view, half the self-shade over its mean, and the share that is leaf. */
  surfaces: Uint8Array;
  rings: Ring[];
  /** Of one view, in the plant's units. */
  halfWidth: number;
}

interface View {
  window: Window;
  raster: Raster;
}

/** Along a side of one view of a large tree. */
const TEXELS: Record<Tier, number> = { low: 112, medium: 160, high: 224 };
const RINGS = 3;
/** Samples along each side of a texel. The upper rings are seldom seen from near. */
const samplesOf = (ring: number): number => (ring ? 1 : 2);
/** Clear texels around a view. */
const BORDER = 2;
/** Light that reaches the inside of a crown by scattering, as a share of the sky's. */
const SCATTERED = 0.25;
/** A flat strip at the mean depth lies inside a round crown, where the light field is dim. As a share of the plant's size. */
const LIFT = 0.015;
/** Linear colour and coverage, then the four surface values. */
const CHANNELS = 8;

/** The lowest and highest that a plant reaches up a view of this elevation, from any side. */
function spanOf(parts: readonly PlantPart[], elevation: number): [number, number] {
  const [level, rise] = [Math.cos(elevation), Math.sin(elevation)];
  let [low, high] = [Infinity, -Infinity];
  for (const { positions: p, indices } of parts.map(({ geometry }) => geometry)) {
    for (const vertex of indices) {
      const out = rise * Math.sqrt(p[3 * vertex] ** 2 + p[3 * vertex + 2] ** 2);
      low = Math.min(low, level * p[3 * vertex + 1] - out);
      high = Math.max(high, level * p[3 * vertex + 1] + out);
    }
  }
  return [low, high];
}

/** The share of the upper views that see a point: their depths serve as the sky's shadow maps. */
function openShare(skyViews: readonly View[], x: number, y: number, z: number, slack: number): number {
  let open = 0;
  for (const { window, raster } of skyViews) {
    const { right, up, toward, halfWidth, bottom, top, columns, rows } = window;
    const column = (((x * right[0] + z * right[2] + halfWidth) / (2 * halfWidth)) * columns) | 0;
    const row = (((x * up[0] + y * up[1] + z * up[2] - bottom) / (top - bottom)) * rows) | 0;
    if (!(raster.depths[row * columns + column] > x * toward[0] + y * toward[1] + z * toward[2] + slack)) open++;
  }
  return open / skyViews.length;
}

/** Fills `out` with a sample's colour, its normal in the view, and whether it is leaf. */
function readSample(parts: readonly PlantPart[], { window, raster }: View, pixel: number, out: Float32Array): void {
  const { geometry, normals, look, leafy, foliage } = parts[raster.parts[pixel]];
  const { positions: p, indices, uvs, colors } = geometry;
  const first = raster.triangles[pixel];
  const a = indices[first];
  const b = indices[first + 1];
  const c = indices[first + 2];
  const s = raster.weights[2 * pixel];
  const t = raster.weights[2 * pixel + 1];
  const at = (values: Float32Array, size: number, k: number): number =>
    (1 - s - t) * values[size * a + k] + s * values[size * b + k] + t * values[size * c + k];
  const { image } = look;
  const texel = image && uvs ? texelAt(image, at(uvs, 2, 0), at(uvs, 2, 1)) : -1;
  let [across, upwards, toward] = [0, 0, 0];
  for (let k = 0; k < 3; k++) {
    out[k] = look.color[k] * (texel < 0 ? 1 : linearOfByte(image!.data[texel + k])) * (colors ? at(colors, 3, k) : 1);
    const m = (k + 1) % 3;
    const n = (k + 2) % 3;
    const normal = normals
      ? at(normals, 3, k)
      : (p[3 * b + m] - p[3 * a + m]) * (p[3 * c + n] - p[3 * a + n]) -
        (p[3 * b + n] - p[3 * a + n]) * (p[3 * c + m] - p[3 * a + m]);
    across += normal * window.right[k];
    upwards += normal * window.up[k];
    toward += normal * window.toward[k];
  }
  const half = (toward < 0 ? -0.5 : 0.5) / (Math.sqrt(across ** 2 + upwards ** 2 + toward ** 2) || 1);
  out[3] = 1;
  out[4] = 0.5 + across * half;
  out[5] = 0.5 + upwards * half;
  out[7] = foliage ? at(foliage, 1, 0) : +leafy;
}

/** Adds a view to the atlas's sums, from texel `corner` on, and to its ring's profile. */
function addView(
  parts: readonly PlantPart[],
  view: View,
  skyViews: readonly View[],
  atlas: { sums: Float32Array; width: number },
  corner: number,
  profile: Profile,
): Work {
  const { right, up, toward, halfWidth, bottom, top, columns, rows } = view.window;
  const samples = rows / profile.counts.length;
  const step = (2 * halfWidth) / columns;
  const sample = new Float32Array(CHANNELS);
  return eachIndex(view.raster.depths.length, (pixel) => {
    const depth = view.raster.depths[pixel];
    if (depth === -Infinity) return;
    const column = pixel % columns;
    const row = (pixel - column) / columns;
    const x = (column + 0.5) * step - halfWidth;
    const y = bottom + ((row + 0.5) * (top - bottom)) / rows;
    const texelRow = (row / samples) | 0;
    const at = CHANNELS * (corner + texelRow * atlas.width + ((column / samples) | 0));
    readSample(parts, view, pixel, sample);
    // Self-shade is smooth, so a texel's first sample speaks for the rest.
    if (atlas.sums[at + 3]) sample[6] = atlas.sums[at + 6] / atlas.sums[at + 3];
    else {
      const place = (k: number): number => x * right[k] + y * up[k] + depth * toward[k];
      sample[6] = SCATTERED + openShare(skyViews, place(0), place(1), place(2), 3 * step * samples);
    }
    for (let k = 0; k < CHANNELS; k++) atlas.sums[at + k] += sample[k] / samples ** 2;
    profile.halfWidths[texelRow] = Math.max(
      profile.halfWidths[texelRow],
      Math.min(Math.abs(x) + step * samples, halfWidth),
    );
    profile.depths[texelRow] += (depth - profile.depths[texelRow]) / ++profile.counts[texelRow];
  });
}

/** The field's cells spread a crown outwards, so at the mean depth it reads this share of that mean. Fitted on one tree. */
const FIELD_SHARE = 0.975;

/**
 * The light field, read at the mean depth, gives about the geometric mean of the light at each height. So self-shade
 * is kept relative to that.
 */
function encodeRow(sums: Float32Array, from: number, to: number, { colors, surfaces }: Impostor): void {
  let [logShade, coverage] = [0, 0];
  for (let texel = from; texel < to; texel++) {
    const own = sums[CHANNELS * texel + 3];
    if (own) logShade += own * Math.log(sums[CHANNELS * texel + 6] / own);
    coverage += own;
  }
  const meanShade = Math.exp(logShade / coverage);
  const toByte = (value: number): number => Math.round(255 * Math.min(value, 1));
  for (let texel = from; texel < to; texel++) {
    const at = CHANNELS * texel;
    if (!sums[at + 3]) continue;
    sums[at + 6] /= 2 * meanShade * FIELD_SHARE;
    for (let k = 0; k < 4; k++) {
      colors[4 * texel + k] = toByte(k < 3 ? toSrgb(sums[at + k]) : sums[at + k]);
      surfaces[4 * texel + k] = toByte(sums[at + 4 + k]);
    }
  }
}

export const impostorTexelsFor = (sizeMetres: number, tier: Tier): number =>
  TEXELS[tier] * Math.min(Math.max(reachOf(sizeMetres), 0.4), 1);

/** A view from the side has about `texels` squared, whatever the plant's proportions. */
export const bakeImpostor = (parts: readonly (PlantPart & { role?: Role })[], texels: number): Promise<Impostor> =>
  inSlices(baking(parts, texels));

function* baking(given: readonly (PlantPart & { role?: Role })[], texels: number): Work<Impostor> {
  const parts: PlantPart[] = [];
  for (const part of given)
    parts.push(part.role === 'plant' ? { ...part, foliage: yield* findingFoliage(part.geometry, part.look) } : part);
  const { radius, bottom, top, size } = extentOf(parts);
  const step = Math.max(Math.sqrt(2 * radius * (top - bottom)), size / 2) / texels;
  const columns = 2 * (Math.ceil(radius / step) + BORDER);
  const halfWidth = (columns * step) / 2;
  const views: View[][] = [];
  for (let ring = 0; ring < RINGS; ring++) {
    const elevation = ring * IMPOSTOR_RING_RADIANS;
    const [low, high] = spanOf(parts, elevation);
    const rows = Math.max(16, Math.ceil((high - low) / step) + 2 * BORDER);
    const samples = samplesOf(ring);
    const frame = {
      halfWidth,
      bottom: low - BORDER * step,
      top: low + (rows - BORDER) * step,
      columns: columns * samples,
      rows: rows * samples,
    };
    views.push([]);
    for (let side = 0; side < IMPOSTOR_VIEWS; side++) {
      const window = { ...basisOf((2 * Math.PI * side) / IMPOSTOR_VIEWS, elevation), ...frame };
      views[ring].push({ window, raster: yield* rasterise(parts, window) });
    }
  }

  const rowCounts = views.map(([{ window }], ring) => window.rows / samplesOf(ring));
  const [width, height] = [columns * IMPOSTOR_VIEWS, rowCounts.reduce((sum, rows) => sum + rows)];
  const [colors, surfaces] = [new Uint8Array(4 * width * height), new Uint8Array(4 * width * height)];
  const impostor: Impostor = { width, height, colors, surfaces, halfWidth, rings: [] };
  const atlas = { sums: new Float32Array(CHANNELS * width * height), width };
  const skyViews = views.slice(1).flatMap((ring, i) => ring.filter((_, side) => side % 2 === i));
  let firstRow = 0;
  for (const [ring, rows] of rowCounts.entries()) {
    const profile = {
      halfWidths: new Float32Array(rows),
      depths: new Float32Array(rows),
      counts: new Float32Array(rows),
    };
    for (const [side, view] of views[ring].entries())
      yield* addView(parts, view, skyViews, atlas, firstRow * width + side * columns, profile);
    for (let row = firstRow; row < firstRow + rows; row++)
      yield encodeRow(atlas.sums, row * width, (row + 1) * width, impostor);
    const strip = fitStrip(profile);
    impostor.rings.push({
      heights: strip.rows.map((row) => views[ring][0].window.bottom + row * step),
      halfWidths: strip.halfWidths,
      depths: strip.depths.map((depth) => depth + LIFT * size),
      vs: strip.rows.map((row) => (firstRow + row) / height),
    });
    firstRow += rows;
    yield;
  }
  return impostor;
}

import type { MeshPart } from '../../core/part.ts';

/** What a sample of a part shows. Shares run from 0 to 1; lengths are those of its first instance, in metres. */
export interface PartMeasure {
  part: MeshPart;
  /** Corners of the first instance's bounds in the world. */
  low: number[];
  high: number[];
  /** The longer horizontal side of those bounds, and of their lowest fifth. */
  width: number;
  footWidth: number;
  /** Square metres, over all instances. */
  area: number;
  /** Share of the area that alpha leaves standing. */
  coverage: number;
  /** Shares of what is drawn that are leaf green, and in the range from red-brown to yellow. */
  green: number;
  brown: number;
  luminance: number;
  /** How far the green lies above the rest, as a share of the height. */
  greenRise: number;
  /** Mean of the normal's vertical part, whatever its sign. */
  level: number;
  /** Share of the area that lies square to the mesh's own axes, as made things do. */
  boxy: number;
  /** Length of the mean normal: 1 for one plane, 0 for a closed surface or scattered cards. */
  planar: number;
  /** The same, taken piece by connected piece: near 1 for cards, near 0 for tubes and solids. */
  sheet: number;
}

const SAMPLES = 768;

/** Measures a part from a fixed number of its triangles and texels, so that its size does not change the cost. */
export function measurePart(part: MeshPart): PartMeasure {
  const { geometry, look, transforms: m } = part;
  const { positions, indices, uvs, colors } = geometry;
  const { image } = look;
  const leastAlpha = look.alphaMode === 'mask' ? Math.max(80, look.alphaCutoff * 255) : 80;
  const count = Math.floor((indices?.length ?? positions.length / 3) / 3);
  const corner = new Float64Array(9);
  const vertex = [0, 0, 0];
  const normal = [0, 0, 0];

  /** Loads a triangle's world corners and its normal, whose length is twice the area. Returns that length. */
  const load = (triangle: number): number => {
    for (let k = 0; k < 3; k++) {
      const at = 3 * (vertex[k] = indices ? indices[3 * triangle + k] : 3 * triangle + k);
      for (let a = 0; a < 3; a++)
        corner[3 * k + a] = m[a] * positions[at] + m[4 + a] * positions[at + 1] + m[8 + a] * positions[at + 2];
    }
    for (let a = 0; a < 3; a++) {
      const b = (a + 1) % 3;
      const c = (a + 2) % 3;
      normal[a] =
        (corner[3 + b] - corner[b]) * (corner[6 + c] - corner[c]) -
        (corner[3 + c] - corner[c]) * (corner[6 + b] - corner[b]);
    }
    return length(normal);
  };

  // A point in the loaded triangle, and what the vertices give there.
  let reach = 0;
  let side = 0;
  const mix = (values: Float32Array, size: number, a: number): number =>
    values[vertex[0] * size + a] * (1 - reach) +
    values[vertex[1] * size + a] * (reach - side) +
    values[vertex[2] * size + a] * side;
  const wrap = (a: number, size: number): number =>
    uvs ? ((Math.floor(mix(uvs, 2, a) * size) % size) + size) % size : 0;

  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  const facing = [0, 0, 0];
  const rgb = [0, 0, 0];
  const points: number[] = [];
  let [area, drawn, green, brown, luminance, greenY, drawnY, level, boxy] = Array<number>(9).fill(0);
  for (let i = 0; count && i < SAMPLES; i++) {
    // Low-discrepancy offsets keep the stride out of step with the mesh's own pattern.
    const weight = load(Math.floor(((i + ((i * 0.618034) % 1)) * count) / SAMPLES));
    if (!(weight > 0)) continue;
    reach = Math.sqrt((i * 0.754878) % 1);
    side = reach * ((i * 0.56984) % 1);
    const texel = image ? 4 * (wrap(1, image.height) * image.width + wrap(0, image.width)) : 0;
    let square = 0;
    for (let a = 0; a < 3; a++) {
      const at = corner[3 * (i % 3) + a] + m[12 + a];
      points.push(at);
      low[a] = Math.min(low[a], at);
      high[a] = Math.max(high[a], at);
      facing[a] += normal[a];
      const along = normal[0] * m[4 * a] + normal[1] * m[4 * a + 1] + normal[2] * m[4 * a + 2];
      if (along ** 2 > 0.97 * weight ** 2 * (m[4 * a] ** 2 + m[4 * a + 1] ** 2 + m[4 * a + 2] ** 2)) square = weight;
      rgb[a] = look.color[a] * (image ? (image.data[texel + a] / 255) ** 2.2 : 1) * (colors ? mix(colors, 3, a) : 1);
    }
    area += weight;
    boxy += square;
    level += Math.abs(normal[1]);
    if (image && look.alphaMode !== 'opaque' && image.data[texel + 3] < leastAlpha) continue;
    const [r, g, b] = rgb;
    const y = weight * (corner[1] + corner[4] + corner[7]);
    drawn += weight;
    drawnY += y;
    luminance += weight * (0.21 * r + 0.72 * g + 0.07 * b);
    if (g > 0.95 * r && g > 1.15 * b) {
      green += weight;
      greenY += y;
    } else if (r > g && r > 1.25 * b) brown += weight;
  }

  const height = high[1] - low[1];
  let footWidth = 0;
  for (const a of [0, 2]) {
    const foot = points.filter((_, i) => i % 3 === a && points[i - a + 1] <= low[1] + height / 5);
    footWidth = Math.max(footWidth, Math.max(...foot) - Math.min(...foot));
  }

  // Join a run of triangles into pieces by their corners' positions, since flat shading splits every vertex.
  const run = Math.min(count, SAMPLES);
  const owners = new Map<number, number>();
  const parents: number[] = [];
  const root = (i: number): number => (parents[i] === i ? i : (parents[i] = root(parents[i])));
  const pieces: number[][] = [];
  for (let i = 0; i < run; i++) {
    const piece = (pieces[i] = [0, 0, 0, load(i) || 0, 1]);
    for (let k = 0; k < 3; k++) piece[k] = normal[k] || 0;
    parents[i] = i;
    for (let k = 0; k < 9; k += 3) {
      const key = corner[k] + corner[k + 1] * 173.31 + corner[k + 2] * 7919.77;
      const other = root(owners.get(key) ?? i);
      owners.set(key, i);
      if (other === i) continue;
      parents[other] = i;
      for (let a = 0; a < 5; a++) piece[a] += pieces[other][a];
    }
  }
  const planar = length(facing) / area;
  let [open, total] = [0, 0];
  pieces.forEach((piece, i) => {
    if (parents[i] !== i) return;
    // A large piece that the run cut short would pass for a sheet: the whole mesh speaks for it.
    open += count > run && piece[4] > run / 3 ? planar * piece[3] : length(piece);
    total += piece[3];
  });

  return {
    part,
    low,
    high,
    width: Math.max(high[0] - low[0], high[2] - low[2]),
    footWidth,
    area: (area * count * m.length) / (32 * SAMPLES),
    coverage: drawn / area,
    green: green / drawn,
    brown: brown / drawn,
    luminance: luminance / drawn,
    greenRise: (greenY / green - (drawnY - greenY) / (drawn - green)) / (3 * height),
    level: level / area,
    boxy: boxy / area,
    planar,
    sheet: open / total,
  };
}

const length = (v: number[]): number => Math.sqrt(v[0] ** 2 + v[1] ** 2 + v[2] ** 2);

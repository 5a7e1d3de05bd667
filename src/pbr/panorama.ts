import { mix, vec3, type Vec3 } from '../shading/gpu.ts';
import { panoramaUv } from '../shading/brdf/sampling.ts';

/** An equirectangular sky of linear RGBA, as .hdr readers give it. Row 0 is straight up (+Y); the middle faces +X. */
export interface Panorama {
  width: number;
  height: number;
  data: Float32Array;
}

export function emptyPanorama(width: number): Panorama {
  return { width, height: width / 2, data: new Float32Array(2 * width * width) };
}

/** Bilinear, along a unit vector. */
export function samplePanorama({ width, height, data }: Panorama, direction: Vec3): Vec3 {
  const uv = panoramaUv(direction);
  const x = uv.x * width - 0.5;
  const y = Math.min(Math.max(uv.y * height - 0.5, 0), height - 1);
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const texel = (column: number, row: number): Vec3 => {
    const i = 4 * (Math.min(row, height - 1) * width + ((column + width) % width));
    return vec3(data[i], data[i + 1], data[i + 2]);
  };
  const along = (row: number): Vec3 => mix(texel(left, row), texel(left + 1, row), x - left);
  return mix(along(top), along(top + 1), y - top);
}

/** For each of `to` cells, the cells of `from` that overlap it and their shares, by `measure` of a span of 0..1. */
function overlaps(from: number, to: number, measure: (at: number) => number): [cell: number, share: number][][] {
  return Array.from({ length: to }, (_, cell) => {
    const [start, end] = [cell / to, (cell + 1) / to];
    const found: [number, number][] = [];
    for (let i = Math.floor(start * from); i < Math.min(end * from, from); i++) {
      const shared = measure(Math.min(end, (i + 1) / from)) - measure(Math.max(start, i / from));
      found.push([i, shared / (measure(end) - measure(start))]);
    }
    return found;
  });
}

/** Averages by solid angle, so that a sun smaller than a texel keeps its power. */
export function resizePanorama(sky: Panorama, width: number): Panorama {
  if (!(sky.width > 0 && sky.height > 0 && sky.data.length === 4 * sky.width * sky.height)) {
    throw new RangeError(
      `A panorama of ${sky.width} × ${sky.height} needs 4 floats a texel, not ${sky.data.length} in all.`,
    );
  }
  const resized = emptyPanorama(width);
  const columns = overlaps(sky.width, width, (u) => u);
  overlaps(sky.height, resized.height, (v) => -Math.cos(Math.PI * v)).forEach((rows, y) => {
    columns.forEach((cells, x) => {
      let [red, green, blue] = [0, 0, 0];
      for (const [row, rowShare] of rows) {
        for (const [column, columnShare] of cells) {
          const i = 4 * (row * sky.width + column);
          const share = rowShare * columnShare;
          red += share * sky.data[i];
          green += share * sky.data[i + 1];
          blue += share * sky.data[i + 2];
        }
      }
      if (!Number.isFinite(red + green + blue)) throw new RangeError('The panorama holds a NaN or infinite texel.');
      resized.data.set([red, green, blue, 1], 4 * (y * width + x));
    });
  });
  return resized;
}

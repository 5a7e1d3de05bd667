import type { DataTexture } from '../../core/texture.ts';
import { vec4, type Texture2D, type Vec2 } from '../../shading/gpu.ts';

function halved(texels: ArrayLike<number>, side: number): Float32Array {
  const half = new Float32Array(side * side);
  for (let i = 0; i < half.length; i++) {
    const at = 8 * side * Math.floor(i / (2 * side)) + 8 * ((i >> 2) % (side / 2)) + (i & 3);
    half[i] = (texels[at] + texels[at + 4] + texels[at + 4 * side] + texels[at + 4 * side + 4]) / 4;
  }
  return half;
}

/** Reads a square, repeating RGBA8 texture whose side is a power of two as a GPU does: trilinearly, from box mips. */
export function mipSampler({ data, width }: DataTexture): Texture2D {
  const levels = [Float32Array.from(data)] as Float32Array[];
  for (let side = width; side > 1; side /= 2) levels.push(halved(levels.at(-1)!, side));
  const sum = new Float64Array(4);

  const addLevel = (uv: Vec2, level: number, weight: number): void => {
    const texels = levels[level];
    const side = width >> level;
    const x = uv.x * side - 0.5;
    const y = uv.y * side - 0.5;
    const column = Math.floor(x);
    const row = Math.floor(y);
    const left = 4 * (column & (side - 1));
    const right = 4 * ((column + 1) & (side - 1));
    const top = 4 * side * (row & (side - 1));
    const bottom = 4 * side * ((row + 1) & (side - 1));
    for (let c = 0; c < 4; c++) {
      const upper = texels[top + left + c] + (texels[top + right + c] - texels[top + left + c]) * (x - column);
      const lower = texels[bottom + left + c] + (texels[bottom + right + c] - texels[bottom + left + c]) * (x - column);
      sum[c] += weight * (upper + (lower - upper) * (y - row));
    }
  };

  return {
    sample(uv, wanted) {
      const level = Math.min(Math.max(wanted || 0, 0), levels.length - 1);
      const finer = Math.floor(level);
      sum[0] = sum[1] = sum[2] = sum[3] = 0;
      addLevel(uv, finer, (1 + finer - level) / 255);
      if (level > finer) addLevel(uv, finer + 1, (level - finer) / 255);
      return vec4(sum[0], sum[1], sum[2], sum[3]);
    },
  };
}

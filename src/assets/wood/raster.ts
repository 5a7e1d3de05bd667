import { rasteriseTriangle } from '../../core/raster.ts';
import { vec2, type Vec2 } from '../../shading/gpu.ts';

/** A triangle in a square map. Weights are those of its second and third corners. */
export interface MapTriangle {
  /** How the weights change to the next texel each way. */
  stepX: Vec2;
  stepY: Vec2;
  /** Visits each texel whose centre is within `margin` texels of it, with how far outside that lies. */
  forEachTexel(margin: number, visit: (texel: number, weights: Vec2, outside: number) => void): void;
}

/** Nothing for a triangle without area. */
export function mapTriangle(uvs: Float32Array, corners: ArrayLike<number>, size: number): MapTriangle | undefined {
  const [a, b, c] = Array.from(corners, (at) =>
    vec2(uvs[2 * at], uvs[2 * at + 1])
      .mul(size)
      .sub(0.5),
  );
  const [first, second] = [b.sub(a), c.sub(a)];
  const area = first.x * second.y - first.y * second.x;
  if (!(Math.abs(area) > 1e-9)) return undefined;
  const [stepX, stepY] = [vec2(second.y, -first.y).div(area), vec2(-second.x, first.x).div(area)];
  const heightA = 1 / Math.hypot(stepX.x + stepX.y, stepY.x + stepY.y);
  const [heightB, heightC] = [1 / Math.hypot(stepX.x, stepY.x), 1 / Math.hypot(stepX.y, stepY.y)];
  return {
    stepX,
    stepY,
    forEachTexel(margin, visit) {
      const visitTexel = (texel: number, u: number, v: number): void =>
        visit(texel, vec2(u, v), -Math.min(u * heightB, v * heightC, (1 - u - v) * heightA));
      rasteriseTriangle(a.x, a.y, b.x, b.y, c.x, c.y, size, size, visitTexel, margin);
    },
  };
}

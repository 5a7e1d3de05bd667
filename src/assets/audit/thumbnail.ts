import { cross, dot, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Image, MeshPart } from '../../core/part.ts';
import { boundsOf } from '../model/bounds.ts';
import type { FloatImage } from '../image/file.ts';
import { openTexels } from '../image/sharp.ts';
import { LINEAR_OF_BYTE, toSrgbByte } from '../image/decode.ts';
import { texelOffset } from '../model/sampling.ts';
import { triangleCount } from '../model/surface-points.ts';

const SIDE = 192;
/** Drawn at twice the size, and reduced. */
const CANVAS = 2 * SIDE;
/** A whole forest is drawn from a sample of its triangles. */
const MOST_TRIANGLES = 400_000;

/** A small data URL. */
export async function thumbnail(image: Image): Promise<string> {
  const bytes = await openTexels(image).resize(SIDE, SIDE, { fit: 'inside' }).webp({ effort: 1 }).toBuffer();
  return `data:image/webp;base64,${bytes.toString('base64')}`;
}

export function skyThumbnail({ width, height, data }: FloatImage): Promise<string> {
  const picture = { width: CANVAS, height: SIDE, data: new Uint8Array(CANVAS * SIDE * 4).fill(255) };
  for (let i = 0; i < CANVAS * SIDE; i++) {
    const from =
      Math.floor((Math.floor(i / CANVAS) * height) / SIDE) * width + Math.floor(((i % CANVAS) * width) / CANVAS);
    for (let c = 0; c < 3; c++) picture.data[4 * i + c] = toSrgbByte(data[4 * from + c] / (0.5 + data[4 * from + c]));
  }
  return thumbnail(picture);
}

const TO_EYE = normalize(vec3(0.6, 0.35, 1));
const RIGHT = normalize(cross(vec3(0, 1, 0), TO_EYE));
const DOWN = cross(RIGHT, TO_EYE);
/** In the picture's own axes. */
const TO_LIGHT = normalize(vec3(-0.4, -0.7, 0.6));

/** Draws a model's base colour with flat shading, from a little above and to one side. */
export function modelThumbnail(parts: readonly MeshPart[]): Promise<string> {
  const picture = { width: CANVAS, height: CANVAS, data: new Uint8Array(CANVAS * CANVAS * 4) };
  const depths = new Float32Array(CANVAS * CANVAS).fill(-Infinity);
  const { low, high } = boundsOf(parts);
  const size = vec3(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
  const centre = vec3(low[0], low[1], low[2]).add(size.mul(0.5));
  const span = ({ x, y, z }: Vec3): number => dot(size, vec3(Math.abs(x), Math.abs(y), Math.abs(z)));
  const scale = CANVAS / Math.max(span(RIGHT), span(DOWN));
  const total = parts.reduce((sum, part) => sum + (triangleCount(part) * part.transforms.length) / 16, 0);

  for (const part of parts) {
    const { positions, indices } = part.geometry;
    const m = part.transforms;
    const step = Math.ceil(Math.min(total / MOST_TRIANGLES, Math.max(1, triangleCount(part) / 20)));
    for (let at = 0; at < m.length; at += 16) {
      const project = (vertex: number): Vec3 => {
        const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
        const row = (a: number): number => m[at + a] * x + m[at + a + 4] * y + m[at + a + 8] * z + m[at + a + 12];
        const world = vec3(row(0), row(1), row(2)).sub(centre).mul(scale);
        return vec3(dot(world, RIGHT), dot(world, DOWN), dot(world, TO_EYE)).add(CANVAS / 2);
      };
      for (let triangle = 0; triangle < triangleCount(part); triangle += step) {
        const vertices = [0, 1, 2].map((k) => indices?.[3 * triangle + k] ?? 3 * triangle + k);
        fill(picture, depths, part, vertices, vertices.map(project));
      }
    }
  }
  return thumbnail(picture);
}

function fill(
  picture: Image,
  depths: Float32Array,
  { geometry, look }: MeshPart,
  vertices: number[],
  [a, b, c]: Vec3[],
): void {
  const normal = cross(b.sub(a), c.sub(a));
  const light = 0.45 + 0.75 * Math.max(0, Math.sign(normal.z) * dot(normalize(normal), TO_LIGHT));
  const first = (axis: 'x' | 'y'): number => Math.max(0, Math.ceil(Math.min(a[axis], b[axis], c[axis])));
  const last = (axis: 'x' | 'y'): number => Math.min(CANVAS - 1, Math.max(a[axis], b[axis], c[axis]));
  const [left, right, bottom] = [first('x'), last('x'), last('y')];
  const { uvs, colors } = geometry;
  for (let y = first('y'); y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const s = ((x - a.x) * (c.y - a.y) - (y - a.y) * (c.x - a.x)) / normal.z;
      const t = ((y - a.y) * (b.x - a.x) - (x - a.x) * (b.y - a.y)) / normal.z;
      const depth = a.z + s * (b.z - a.z) + t * (c.z - a.z);
      if (!(s >= 0 && t >= 0 && s + t <= 1 && depth > depths[y * CANVAS + x])) continue;
      const mix = (values: Float32Array, size: number, i: number): number =>
        values[vertices[0] * size + i] * (1 - s - t) +
        values[vertices[1] * size + i] * s +
        values[vertices[2] * size + i] * t;
      const texel = look.image && uvs ? texelOffset(look.image, mix(uvs, 2, 0), mix(uvs, 2, 1)) : 0;
      if (look.image && look.alphaMode !== 'opaque' && look.image.data[texel + 3] < 110) continue;
      depths[y * CANVAS + x] = depth;
      picture.data[4 * (y * CANVAS + x) + 3] = 255;
      for (let i = 0; i < 3; i++) {
        const albedo =
          look.color[i] *
          (look.image ? LINEAR_OF_BYTE[look.image.data[texel + i]] : 1) *
          (colors ? mix(colors, 3, i) : 1);
        picture.data[4 * (y * CANVAS + x) + i] = toSrgbByte(Math.min(1, albedo * light));
      }
    }
  }
}

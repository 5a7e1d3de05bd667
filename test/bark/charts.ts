/** Runs in the page: made-up scans whose pictures can be measured, and the meshes to put them on. */
import { tube } from '../../demo/forest/wood.ts';
import { merge } from '../../demo/stage/geometry.ts';

export const STRIPES_PER_METRE = 8;

/** `texel(u, v)` gives RGB from 0 to 1, with v running down the image. */
export async function imageUrl(texel, size = 256, srgb = false) {
  const image = new ImageData(size, size);
  const encode = (value) => (srgb ? (value < 0.0031 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055) : value);
  for (let i = 0; i < size * size; i++) {
    const rgb = texel(((i % size) + 0.5) / size, (Math.floor(i / size) + 0.5) / size);
    image.data.set([...rgb.map((value) => 255 * encode(value)), 255], 4 * i);
  }
  const canvas = new OffscreenCanvas(size, size);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return URL.createObjectURL(await canvas.convertToBlob());
}

export async function scan(color, normal = () => [0.5, 0.5, 1], surface = () => [1, 1, 0.8]) {
  return { color: await imageUrl(color, 256, true), normal: await imageUrl(normal), surface: await imageUrl(surface) };
}

const zigzag = (x) => 0.6 * Math.abs(2 * ((x * STRIPES_PER_METRE) % 1) - 1);
/** Red zigzags across the furrows and green along them, at one slope everywhere. Blue cancels the light. */
export const ruler = () => scan((u, v) => [zigzag(u), zigzag(v), 0.6]);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Looks along −Z at a point from far off, so that the picture is `width` metres wide. */
export async function look(stage, [x, y, z], width) {
  stage.setCamera({ eye: [x, y, z + 10], target: [x, y, z], fov: 2 * Math.atan(width / 20) });
  return stage.read();
}

/** Tiles a metre across and along the furrows, and their direction in degrees from the horizontal. */
export async function measure(stage, point, width) {
  const picture = await look(stage, point, width);
  const slopes = (channel) => {
    const value = (x, y) => picture.at(x, y)[channel] / picture.at(x, y)[2];
    const found = [];
    for (let y = 1; y < picture.height - 1; y++)
      for (let x = 1; x < picture.width - 1; x++)
        found.push([value(x + 1, y) - value(x - 1, y), value(x, y - 1) - value(x, y + 1)]);
    return found;
  };
  const density = (found) =>
    (median(found.map((slope) => Math.hypot(...slope))) * picture.width) / width / (4 * STRIPES_PER_METRE);
  const degrees = median(slopes(0).map(([x, y]) => ((Math.atan2(y, x) * 180) / Math.PI + 450) % 180));
  return { across: density(slopes(0)), along: density(slopes(1)), degrees };
}

const limb = (from, to, radius) =>
  tube(
    [0, 0.5, 1].map((share) => ({ centre: from.map((start, i) => start + share * (to[i] - start)), radius })),
    24,
  );

/** A trunk, and a branch that leaves it at 45° from a height of 2 m. Its UVs are useless. */
export function forkedTree() {
  const { uvs, ...tree } = merge([limb([0, 0, 0], [0, 6, 0], 0.5), limb([0, 2, 0], [3, 5, 0], 0.2)]);
  return { ...tree, uvs: uvs.map(() => 0) };
}

/** Holds on to each material, and so to its textures, which the next stage then need not make again. */
const kept = [];

export async function dress(stage, mesh, options) {
  const { barkMaterial } = await stage.oldgrowth;
  mesh.material = await barkMaterial({ quality: 'medium', scene: stage.scene, renderer: stage.renderer, ...options });
  kept.push(mesh.material);
  return mesh;
}

export const channel = (picture, index = 1) => picture.data.filter((_, i) => i % 4 === index);

export function correlation(a, b) {
  const centred = (values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  };
  const [x, y] = [centred(a), centred(b)];
  const dot = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

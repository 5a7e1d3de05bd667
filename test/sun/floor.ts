/** A white floor under a sun and no sky, so that a pixel is the share of the sun that arrives. Loads in the page. */
export const SUN_WIDTH = Math.tan((0.5357 * Math.PI) / 180);
export const STONE = { name: 'stone', colour: 0.5 };

export function setSun(stage, direction, shadow = false) {
  stage.setSun({ direction, irradiance: (Math.PI * Math.hypot(...direction)) / direction[1], shadow });
}

export function addFloor(stage, geometry = { shape: 'ground', size: 400 }) {
  setSun(stage, [0, 1, 0]);
  stage.setCamera({ eye: [0, 1.5, 0], target: [0, 0, 0] });
  return stage.add({ name: 'ground', geometry, material: { name: 'ground', colour: 1, specular: 0 } });
}

/** Looks down on a square of floor `width` across, from `height`. X grows to the right, and Z down the picture. */
export async function lookDown(stage, [x, z], width, height = 1.5) {
  stage.setCamera({ eye: [x, height, z], target: [x, 0, z], fov: 2 * Math.atan(width / 2 / height) });
  return shares(await stage.read());
}

export function shares({ data, width }) {
  const values = Array.from({ length: data.length / 4 }, (_, i) => data[4 * i + 1]);
  const rows = Array.from({ length: values.length / width }, (_, row) => values.slice(row * width, (row + 1) * width));
  return { values, rows, mean: mean(values) };
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const rms = (values) => Math.sqrt(mean(values.map((value) => value * value)));

/** Off the texels' axes, as most edges are. */
const YAW = 0.3;

/** A slab whose edge passes over (x, z), and which shades the floor to the left of it. */
export function addSlab(stage, [x, z], height, size = 1.6) {
  const position = [x - (size / 2) * Math.cos(YAW), height - 0.005, z + (size / 2) * Math.sin(YAW)];
  return stage.add({
    name: 'slab',
    geometry: { shape: 'box', size: [size, 0.01, size] },
    position,
    rotation: [0, YAW, 0],
    material: STONE,
  });
}

/** The full width of the disc that would blur an edge as much: across its penumbra, ∫ v(1 − v) is 0.1441 of that. */
export function penumbraOf({ rows }, width) {
  const lit = Math.max(...rows.flat());
  return (mean(rows.map((row) => mean(row.map((v) => (v / lit) * (1 - v / lit))))) * width * Math.cos(YAW)) / 0.1441;
}

/** `error` is against the true penumbra, placed where it fits best. `noise` is from one pixel to the next. */
export function flawsOf({ rows }, width, penumbra) {
  const pixel = (width * Math.cos(YAW)) / rows[0].length;
  const lit = mean(rows.map((row) => row.at(-1)));
  const across = (x, y) => (x - (y - rows.length / 2) * Math.tan(YAW)) * pixel;
  const edge = mean(rows.map((row, y) => across(row.length * (1 - mean(row) / lit) - 0.5, y)));
  const errors = rows.map((row, y) =>
    row.map((value, x) => {
      const t = Math.min(Math.max((2 * (across(x, y) - edge)) / penumbra, -1), 1);
      return value / lit - (0.5 + (Math.asin(t) + t * Math.sqrt(1 - t * t)) / Math.PI);
    }),
  );
  return {
    error: rms(errors.flat()),
    noise: rms(errors.slice(1).flatMap((row, y) => row.map((value, x) => value - errors[y][x]))),
  };
}

/** Green stripes that cover half of it. */
export function stripes(size, period) {
  const data = Array.from({ length: size * size }, (_, i) => [40, 140, 30, (i % size) % period < period / 2 ? 255 : 0]);
  return { data: data.flat(), width: size, height: size };
}

/** A level square of leaves. */
export const leafCard = (size, position, map) => ({
  name: 'leaves',
  geometry: { shape: 'ground', size },
  position,
  material: { name: 'leaves', map, alphaCutoff: 0.5, doubleSided: true },
});

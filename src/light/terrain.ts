/** Finds what each column stands on: the lowest floor in it. Ground above that floor becomes a wall. */
import { clamp, firstX, firstZ, type Footprint, type Terrain } from './grid.ts';
import { isAsWide, Strata, widthOf, type Face } from './strata.ts';
import { overlaps, type Instance, type World } from './world.ts';

const LITTER = [0.14, 0.12, 0.07];
/** A built floor is flatter than this, in rise per run. The underside of a buried boulder is not. */
const MOST_FLOOR_SLOPE = 0.2;
/** A mesh faces one way if its signed shadow is this share of the unsigned one. A closed mesh has none. */
const LEAST_OPEN_SHARE = 0.01;

/** Gives each column without ground the height of the nearest with it, so that layers run on past an edge or a hole. */
function spreadHeights(heights: Float32Array, hasGround: Uint8Array, columns: number, fallback: number): void {
  if (!hasGround.includes(0)) return;
  const queue = [...hasGround.keys()].filter((column) => hasGround[column]);
  if (!queue.length) heights.fill(fallback);
  for (const column of queue) {
    const x = column % columns;
    for (const next of [x ? column - 1 : -1, x < columns - 1 ? column + 1 : -1, column - columns, column + columns]) {
      if (heights[next] !== -Infinity) continue;
      heights[next] = heights[column];
      queue.push(next);
    }
  }
}

/** Adds a mesh's faces to the columns that they cross. Returns the side that most of it shows, or 0 if it is closed. */
function addFaces(faces: Face[][], footprint: Footprint, instance: Instance, steepest: number): number {
  const { triangles } = instance.shape;
  const lattice = {
    firstI: firstX(footprint),
    firstJ: firstZ(footprint),
    spacing: footprint.cell,
    size: footprint.columns,
  };
  const optics = new Float32Array(4);
  const visit = (column: number, s: number, t: number): void => {
    const shadow = triangles.shadowArea(0, 2);
    const slope = Math.sqrt(triangles.shadowArea(0, 1) ** 2 + triangles.shadowArea(1, 2) ** 2) / Math.abs(shadow);
    if (slope > steepest) return;
    triangles.optics(s, t, optics, 0);
    const albedo = [optics[0], optics[1], optics[2]];
    (faces[column] ??= []).push({
      height: Math.fround(triangles.position(1, s, t)),
      instance,
      side: Math.sign(shadow),
      albedo,
    });
  };
  let [signed, unsigned] = [0, 0];
  for (let triangle = 0; triangle < triangles.count; triangle++) {
    triangles.select(triangle, instance.matrix);
    triangles.rasterise(0, 2, lattice, visit);
    const shadow = triangles.shadowArea(0, 2);
    signed += shadow;
    unsigned += Math.abs(shadow);
  }
  return Math.abs(signed) > LEAST_OPEN_SHARE * unsigned ? Math.sign(signed) : 0;
}

const highestFirst = (a: Face, b: Face): number => b.height - a.height;

/** Solids that lie deep under the ground, as a cellar does. One that also stands out of it darkens what is under it anyway. */
function buriedSolids({ standing, ground, headroom }: World, footprint: Footprint, tops: Float32Array): Instance[] {
  const { centreX, centreZ, cell, columns } = footprint;
  const nearest = (offset: number): number => clamp(Math.round(offset / cell), 0, columns - 1);
  const widest = ground.reduce((most, instance) => Math.max(most, widthOf(instance)), 0);
  return standing.filter((instance) => {
    const { medium, bounds } = instance;
    if (medium !== 'solid' || !overlaps(bounds, centreX, centreZ, (cell * columns) / 2)) return false;
    const x = nearest((bounds[0] + bounds[3]) / 2 - firstX(footprint));
    const top = tops[nearest((bounds[2] + bounds[5]) / 2 - firstZ(footprint)) * columns + x];
    const roomy = Math.min(bounds[3] - bounds[0], bounds[5] - bounds[2]) > headroom;
    return roomy && bounds[1] < top - headroom && bounds[4] < top + headroom && !isAsWide(instance, widest);
  });
}

/** The floor under a hole in the ground. Any lid is a solid of its own. */
function pitOf(faces: readonly Face[], rim: number, headroom: number): Face | undefined {
  const floor = faces.findLast(({ height }, i) => (i ? faces[i - 1].height : rim) - height >= headroom);
  return floor && floor.height < rim - headroom ? floor : undefined;
}

/**
 * Lowers the columns round the hollow ones, level for one column and then at 45°. A lookup blends neighbouring columns,
 * so a step in their heights would carry the daylight of the hilltop onto the tunnel's wall.
 */
function easeDown(
  heights: Float32Array,
  hollow: ReadonlySet<number>,
  { cell, columns }: Footprint,
  headroom: number,
): void {
  const queue = [...hollow];
  for (const column of queue) {
    const [x, z] = [column % columns, Math.floor(column / columns)];
    const inside = hollow.has(column);
    for (let j = Math.max(0, z - 1); j <= Math.min(columns - 1, z + 1); j++) {
      for (let i = Math.max(0, x - 1); i <= Math.min(columns - 1, x + 1); i++) {
        const next = j * columns + i;
        const lowered = Math.fround(heights[column] + (inside ? 0 : cell));
        if (hollow.has(next) || !(heights[next] > lowered + (inside ? headroom : 0))) continue;
        heights[next] = lowered;
        queue.push(next);
      }
    }
  }
}

/** A neighbour counts with whichever of its floor and its top continues this column's ground. */
function slopesOf(heights: Float32Array, tops: Float32Array, { cell, columns }: Footprint): Float32Array {
  const nextTo = (own: number, other: number): number =>
    Math.abs(tops[other] - own) < Math.abs(heights[other] - own) ? tops[other] : heights[other];
  return new Float32Array(columns ** 2 * 2).map((_, at) => {
    const column = at >> 1;
    const own = heights[column];
    const place = at & 1 ? (column / columns) | 0 : column % columns;
    const stride = at & 1 ? columns : 1;
    const back = +(place > 0);
    const ahead = +(place < columns - 1);
    return (nextTo(own, column + ahead * stride) - nextTo(own, column - back * stride)) / ((ahead + back) * cell);
  });
}

export function readTerrain(world: World, footprint: Footprint): Terrain {
  const { centreX, centreZ, cell, columns } = footprint;
  const { groundHeight, groundColor = LITTER } = world.scene;
  const strata = new Strata(world);
  const faces = Array<Face[]>(columns ** 2);
  for (const instance of world.ground) {
    if (overlaps(instance.bounds, centreX, centreZ, (cell * columns) / 2))
      strata.upSides.set(instance, addFaces(faces, footprint, instance, Infinity));
  }
  const tops = new Float32Array(columns ** 2).fill(groundHeight ?? -Infinity);
  const groundAlbedo = new Float32Array(columns ** 2 * 3);
  const paint = (column: number, albedo: ArrayLike<number>): void => {
    for (let channel = 0; channel < 3; channel++) groundAlbedo[column * 3 + channel] = albedo[channel];
  };
  const hasGround = new Uint8Array(columns ** 2);
  for (let column = 0; column < tops.length; column++) {
    const top = faces[column]?.reduce((highest, face) => (face.height < highest.height ? highest : face));
    if (top) tops[column] = top.height;
    hasGround[column] = +(tops[column] > -Infinity);
    if (hasGround[column]) paint(column, top?.albedo ?? groundColor);
  }
  spreadHeights(tops, hasGround, columns, world.bounds?.[1] ?? 0);
  for (const instance of buriedSolids(world, footprint, tops)) addFaces(faces, footprint, instance, MOST_FLOOR_SLOPE);

  const heights = tops.slice();
  const hollow = new Set<number>();
  faces.forEach((all, column) => {
    if (all.length === 1 && all[0].instance.medium === 'ground') return;
    const own = all.filter(({ height }) => height <= tops[column]).sort(highestFirst);
    const holed = !own.some(({ instance }) => instance.medium === 'ground');
    const floor = holed ? pitOf(own, tops[column], world.headroom) : strata.lowestFloor(own);
    if (!floor) return;
    hollow.add(column);
    heights[column] = floor.height;
    hasGround[column] = 1;
    paint(column, floor.albedo);
  });
  easeDown(heights, hollow, footprint, world.headroom);
  const sunk = tops.map((top, column) => top - heights[column]);
  return { ...footprint, heights, sunk, hasGround, groundAlbedo, slopes: slopesOf(heights, tops, footprint) };
}

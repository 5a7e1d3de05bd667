/** Finds the boards in a mesh, and writes the two vertex attributes that `woodVertex` reads. */
import { abs, dot, length, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import { FREE_AXIS } from '../../shading/wood/board.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { areaAt, boundsOf, fitBox, inAxes, type Box } from './box.ts';
import type { WoodRecipe } from './options.ts';
import { piecesOf } from './pieces.ts';

export type Placing = Pick<WoodRecipe, 'cut' | 'axis' | 'log'>;

const listOf = ({ x, y, z }: Vec3): number[] => [x, y, z];
const largestOf = (values: number[]): number => values.indexOf(Math.max(...values));

/** Whether most of the surface faces along the box's axes. Only then are the box's edges the piece's own. */
function isBoxy(corners: readonly Vec3[], { axes }: Box): boolean {
  let [square, total] = [0, 0];
  for (let i = 0; i < corners.length; i += 3) {
    const area = areaAt(corners, i);
    total += length(area);
    if (Math.max(...listOf(abs(inAxes(axes, area)))) > 0.995 * length(area)) square += length(area);
  }
  return square > 0.75 * total;
}

/** A log's axis is the one across which it is roundest: a stump is often wider than it is tall. */
function roundestAxis({ low, high, axes }: Box, scale: Vec3): number {
  const size = listOf(high.sub(low)).map((side, i) => side * length(axes[i].mul(scale)) + 1e-9);
  const upright = [0, 0.03, 0];
  return largestOf(size.map((_, i) => upright[i] - Math.abs(Math.log(size[(i + 1) % 3] / size[(i + 2) % 3]))));
}

/** Gives a log's box its radius at one end as its width, and at the other as its thickness. */
function measuredLog(corners: readonly Vec3[], box: Box, grain: number): Box {
  const [first, second] = [(grain + 1) % 3, (grain + 2) % 3];
  const measure = ({ low, high }: Pick<Box, 'low' | 'high'>) => {
    const [centre, size] = [listOf(low.add(high).div(2)), listOf(high.sub(low))];
    return { centre, size, radius: (size[first] + size[second]) / 4 };
  };
  const whole = measure(box);
  const ends = [-0.5, 0.5].map((side) => {
    const level = whole.centre[grain] + side * whole.size[grain];
    const near = corners.filter((point) => Math.abs(dot(point, box.axes[grain]) - level) <= 0.15 * whole.size[grain]);
    const end = measure(boundsOf(near, box.axes));
    // A slanted or broken end leaves only a sliver this near, which says nothing.
    const round = Math.abs(Math.log(end.size[first] / end.size[second])) < 0.15;
    return round && end.radius > 0.25 * whole.radius ? end : whole;
  });
  const [narrow, wide] = ends.toSorted((a, b) => a.radius - b.radius);
  // An end that is much wider is a stump's roots, and not its taper.
  const radii = ends.map(({ radius }) => (wide.radius > 1.35 * narrow.radius ? narrow.radius : radius));
  const pick = (along: number, across: (i: number) => number): Vec3 =>
    vec3(...([0, 1, 2].map((i) => (i === grain ? along : across(i))) as [number, number, number]));
  const centre = pick(whole.centre[grain], (i) => narrow.centre[i]);
  const half = pick(whole.size[grain] / 2, (i) => radii[i === first ? 0 : 1]);
  return { ...box, low: centre.sub(half), high: centre.add(half) };
}

function pinnedBox({ centre, radius }: NonNullable<Placing['log']>, axis: Vec3): Box {
  const point = vec3(...centre);
  const box = fitBox([point, point, point], axis);
  return { ...box, low: box.low.sub(radius), high: box.high.add(radius) };
}

export function boardAttributes(geometry: Geometry, scale: Point, { cut, axis, log }: Placing): Float32Array[] {
  const { positions } = geometry;
  const [places, boxes] = [0, 1].map(() => new Float32Array((positions.length / 3) * 4));
  const given = axis && normalize(vec3(...axis));
  for (const [index, piece] of piecesOf(geometry).entries()) {
    const corners = piece.map((at) => vec3(positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]));
    let box = log ? pinnedBox(log, given!) : fitBox(corners, given);
    let grain = given ? largestOf(listOf(abs(inAxes(box.axes, given)))) : FREE_AXIS;
    const round = cut === 'log' || !!log;
    if (round && !given) grain = roundestAxis(box, vec3(...scale));
    if (round && !log) box = measuredLog(corners, box, grain);

    const middle = box.low.add(box.high).div(2);
    const centre = box.axes[0].mul(middle.x).add(box.axes[1].mul(middle.y)).add(box.axes[2].mul(middle.z));
    const flags = grain + (!round && isBoxy(corners, box) ? 4 : 0);
    const place = [...listOf(centre), 8 * (log ? 0 : index % 2 ** 20) + flags];
    const size = [...listOf(box.high.sub(middle)), dot(box.turn.add(128), vec3(1, 256, 65536))];
    for (const vertex of piece) {
      places.set(place, 4 * vertex);
      boxes.set(size, 4 * vertex);
    }
  }
  return [places, boxes];
}

/** A limb's smooth centre line, from its rings. */
import { cross, dot, length, mix, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Work } from '../../core/slices.ts';
import { UP } from './base.ts';
import type { Ring, Rings } from './rings.ts';
import { Stations, type Station } from './stations.ts';

export interface Spine {
  /** The first lies half a spacing past `start`. */
  stations: Stations;
  /** The distance from the shell's base at which the limb begins. */
  start: number;
  spacing: number;
  /** The limb of the same shell that it forks from. */
  stem?: Spine;
}

/** A unit vector at right angles to `axis`, as near to `direction` as can be. */
export function perpendicular(direction: Vec3, axis: Vec3): Vec3 {
  for (const choice of [direction, vec3(0, 0, -1)]) {
    const flat = choice.sub(axis.mul(dot(choice, axis)));
    if (length(flat) > 0.05) return normalize(flat);
  }
  return normalize(vec3(axis.z, 0, -axis.x));
}

function radiusOf({ position, squaredPosition, perimeter }: Ring): number {
  return Math.sqrt(Math.max(0, squaredPosition / perimeter - dot(position, position) / perimeter ** 2)) || 0;
}

/** Averages over about a radius each way, so that knots and forks do not bend the line. */
function smooth(chain: Ring[], spacing: number): Station[] {
  const sums = [{ weight: 0, centre: vec3(0), flow: vec3(0), radius: 0 }];
  for (const ring of chain) {
    const { weight, centre, flow, radius } = sums.at(-1)!;
    const own = ring.perimeter ? 0.01 + length(ring.flow) / ring.perimeter : 0;
    const share = own && own / ring.perimeter;
    sums.push({
      weight: weight + own,
      centre: centre.add(ring.position.mul(share)),
      flow: flow.add(ring.flow.mul(share)),
      radius: radius + own * radiusOf(ring),
    });
  }
  const whole = sums.at(-1)!;
  const stations: Station[] = [];
  if (!whole.weight) return stations;
  let axis = length(whole.flow) > 0 ? normalize(whole.flow) : UP;
  chain.forEach((ring, index) => {
    const reach = Math.round(radiusOf(ring) / spacing);
    const window = (half: number) => [sums[Math.max(index - half, 0)], sums[Math.min(index + half + 1, chain.length)]];
    const [early, late] = window(reach);
    const flow = late.flow.sub(early.flow);
    if (length(flow) > 0.3 * (late.weight - early.weight)) axis = normalize(flow);
    // An even window, or the ends would be drawn towards the middle.
    let [from, to] = window(Math.min(reach, index, chain.length - 1 - index));
    if (to.weight === from.weight && index) return stations.push({ ...stations[index - 1] });
    if (to.weight === from.weight) [from, to] = [sums[0], sums.find((sum) => sum.weight)!];
    const weight = to.weight - from.weight;
    const centre = to.centre.sub(from.centre).div(weight);
    return stations.push({ centre, axis, top: UP, radius: (to.radius - from.radius) / weight, upright: 0 });
  });
  // Where the limb is long enough, its centres give a truer direction than a rough surface does.
  return stations.map((station, index) => {
    const reach = Math.ceil((1.5 * station.radius) / spacing);
    const run = stations[Math.min(index + reach, stations.length - 1)].centre.sub(
      stations[Math.max(index - reach, 0)].centre,
    );
    return length(run) > station.radius ? { ...station, axis: normalize(run) } : station;
  });
}

/** A bump on a scan also cuts into rings of its own, but they are few, flat or open. */
function isLimb(chain: Ring[], spacing: number): boolean {
  const total = (measure: (ring: Ring) => number): number => chain.reduce((sum, ring) => sum + measure(ring), 0);
  const perimeter = total((ring) => ring.perimeter);
  const tubular = total(({ flow }) => length(flow)) > 0.6 * perimeter;
  const closed = total(({ normal }) => length(normal)) < 0.7 * perimeter;
  return tubular && closed && chain.length * spacing > (2 * total(radiusOf)) / chain.length;
}

/** A cap, a skirt of ground or a ragged end says nothing of the centre line, which runs straight on through it. */
function isSide({ flow, normal, perimeter }: Ring): boolean {
  return length(flow) > 0.35 * perimeter && length(cross(normal, normalize(flow))) < 0.2 * perimeter;
}

/** The limb that each ring belongs to. Stems come before their forks. */
export function* traceSpines({ rings, spacing }: Rings): Work<Map<Ring, Spine>> {
  const spineOf = new Map<Ring, Spine>();
  for (const first of rings) {
    if (first.parent?.heir === first) continue;
    const chain = [first];
    for (let ring = first.heir; ring; ring = ring.heir) chain.push(ring);
    const stem = first.parent && spineOf.get(first.parent);
    const sides = chain.some(isSide) ? chain.slice(chain.findIndex(isSide), chain.findLastIndex(isSide) + 1) : chain;
    const stations = stem && !isLimb(chain, spacing) ? [] : smooth(sides, spacing);
    const spine = stations.length
      ? { stations: new Stations(stations), start: sides[0].level * spacing, spacing, stem }
      : stem;
    if (spine) for (const ring of chain) spineOf.set(ring, spine);
    yield;
  }
  return spineOf;
}

/** The spine at a distance from the shell's base. Past either end it runs straight on. */
export function stationAt({ stations, start, spacing }: Spine, distance: number): Station {
  const place = (distance - start) / spacing - 0.5;
  const within = Math.min(Math.max(place, 0), stations.length - 1);
  const [a, b] = [stations.at(Math.floor(within)), stations.at(Math.ceil(within))];
  const share = within - Math.floor(within);
  const axis = dot(a.axis, b.axis) > -0.9 ? normalize(mix(a.axis, b.axis, share)) : a.axis;
  const beyond = (place - within) * spacing;
  const pace =
    beyond && stations.length > 1
      ? stations.at(place < 0 ? 1 : -1).upright - stations.at(place < 0 ? 0 : -2).upright
      : 0;
  return {
    centre: mix(a.centre, b.centre, share).add(axis.mul(beyond)),
    axis,
    top: perpendicular(mix(a.top, b.top, share), axis),
    radius: mix(a.radius, b.radius, share),
    upright: mix(a.upright, b.upright, share) + (place - within) * pace,
  };
}

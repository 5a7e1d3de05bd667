/** The hanging cards. Their place in the atlas tells how freely each point hangs. */
import { fract, length, mix, normalize, saturate, sin, smoothstep, vec3, vec4, type Vec3 } from '../gpu.ts';
import { mossWorldPoint } from './mask.ts';
import type { Surface, Vertex, World } from '../stages.ts';
import { windSway } from '../weather/wind.ts';

/** V in the atlas at which a sleeve leaves its limb, and at which beards and ferns begin. */
export const SLEEVE_SHOULDER = 0.17;
export const SLEEVE_HEM = 0.46;
const FERN_LEFT = 0.75;

export interface MossCards {
  eye: Vec3;
  /** Metres from the eye by which a card has shrunk to nothing. */
  range: number;
  wind: number;
  /** 1 or 0. */
  hidden: number;
  metresPerUnit: number;
}

/** Lets a sleeve's hem fall straight down whatever its limb's slope, sways what is free, and shrinks far cards away. */
export function hangCard(vertex: Vertex, world: World, cards: MossCards): Vertex {
  const sleeve = vertex.uv.y < SLEEVE_HEM + 0.005;
  const hem = saturate((vertex.uv.y - SLEEVE_SHOULDER) / (SLEEVE_HEM - SLEEVE_SHOULDER));
  const free = sleeve ? hem : (vertex.uv.y - SLEEVE_HEM) / (1 - SLEEVE_HEM);
  const anchor = vertex.origin.mul(cards.metresPerUnit);
  const chance = fract(vec3(7.3, 3.1, 5.7).mul(anchor.x + anchor.y + anchor.z));
  const uneven = 1 + 0.3 * sin(5 * vertex.localPosition.x + 6 * chance.y + vertex.localPosition.z);
  const drop = sleeve ? length(vertex.axisX) * mix(0.25, 0.7, chance.x * chance.x) * uneven : 0;
  const stiffness = !sleeve && vertex.uv.x > FERN_LEFT + 0.001 ? 0.5 : 1;
  const reach = (sleeve ? drop : length(vertex.axisY)) * stiffness;

  const point = mossWorldPoint(vertex);
  const sway = windSway(point.mul(cards.metresPerUnit), world.seconds).mul(0.35 * cards.wind * reach * free * free);
  const gone = smoothstep(0.8, 1, length(anchor.sub(cards.eye.mul(cards.metresPerUnit))) / cards.range + cards.hidden);
  return {
    ...vertex,
    offset: vertex.offset.add(mix(sway.sub(vec3(0, drop * free, 0)), vertex.origin.sub(point), gone)),
    varyingB: vec4(0, 0, free, chance.z),
  };
}

/** A tangle has no plane, so it is lit more from above than its card is. No two cards have quite the same colour. */
export function tangleSurface(surface: Surface): Surface {
  const tint = mix(vec3(0.75, 0.85, 0.9), vec3(1.2, 1.05, 1.2), surface.varyingB.w);
  const normal = normalize(surface.normal.add(vec3(0, 0.55, 0)));
  const free = surface.varyingB.z;
  return {
    ...surface,
    albedo: surface.albedo.mul(tint),
    // The mat is thick and lies on wood: only what hangs free lets light through.
    transmittance: surface.transmittance.mul(tint).mul(0.8 * saturate(0.1 + 1.5 * free)),
    normal,
    roughness: 0.6,
    specular: 0.1,
  };
}

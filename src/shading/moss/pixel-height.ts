/** Moss's height above the root, for a program that has no varying to carry it. */
import { vec2, vec3, vec4, type Texture2D, type Vec4 } from '../gpu.ts';
import type { MossHabit } from './habit.ts';
import { mossAboveRoot } from './mask.ts';
import type { Surface, Vertex } from '../stages.ts';

/** The height at which growth has half died away stands for the whole trunk. */
export function mossAtBandHeight(surface: Surface, habit: MossHabit): Surface {
  return { ...surface, varyingB: vec4(surface.varyingB.xy, vec2(habit.bandMetres, 0)) };
}

/** Stone is as damp all over as a trunk is just above its skirt, wherever it is carried. */
export function mossAboveSkirt(surface: Surface, habit: MossHabit): Surface {
  return { ...surface, varyingB: vec4(surface.varyingB.xy, vec2(0.2 * habit.bandMetres, 0)) };
}

/** Off the root map the mesh's origin is not known here, so the height is that of `mossAtBandHeight`. */
export function mossPixelAboveRoot(surface: Surface, roots: Texture2D, rootFrame: Vec4, habit: MossHabit): Surface {
  const rise = vec3(0, habit.bandMetres / habit.metresPerUnit, 0);
  const vertex: Vertex = {
    position: surface.position,
    localPosition: rise,
    localNormal: vec3(0),
    uv: vec2(0),
    axisX: vec3(0),
    axisY: vec3(0, 1, 0),
    axisZ: vec3(0),
    origin: surface.position.sub(rise),
    identity: 0,
    attributeA: vec4(0),
    attributeB: vec4(0),
    offset: vec3(0),
    shadowOffset: vec3(0),
    varyingA: vec4(0),
    varyingB: surface.varyingB,
    varyingC: vec4(0),
  };
  return { ...surface, varyingB: mossAboveRoot(vertex, roots, rootFrame, habit).varyingB };
}

/**
 * What a stock material hands to our shading at each stage, and takes back. Everything is in the engine's world
 * space and in linear colour. Fields marked "out" are read back by the engine; the rest are inputs.
 */
import type { Vec2, Vec3, Vec4 } from './gpu.ts';

/** The scene as a whole. Any step may take it. */
export interface World {
  /** Unit vector. Straight up where there is no sun. */
  toSun: Vec3;
  seconds: number;
  /** Facing the sun under a clear sky, in units where a white surface returns irradiance ÷ π. */
  sunIrradiance: Vec3;
  overcast: number;
  /** What the engine's floating origin has taken off. Every stage's position already has it back. */
  origin: Vec3;
  wetness: number;
}

export interface Vertex {
  /** Where the engine has put it, before any `offset`. */
  position: Vec3;
  /** In the mesh's own space, before the model and instance matrices. */
  localPosition: Vec3;
  localNormal: Vec3;
  uv: Vec2;
  /** The columns of the mesh's matrix, its instance's included. */
  axisX: Vec3;
  axisY: Vec3;
  axisZ: Vec3;
  origin: Vec3;
  /** A whole number that differs between meshes and between instances, and stays the same as they move. */
  identity: number;
  /** What `Effect.attributes` computed. */
  attributeA: Vec4;
  attributeB: Vec4;
  /** Out: moves the vertex. */
  offset: Vec3;
  /** Out: moves only the point at which shadow maps are read. */
  shadowOffset: Vec3;
  /** Out: interpolated into `Surface`. Bark and wood own A and B.xy; moss owns B.zw and C. Only what is set and read costs a varying. */
  varyingA: Vec4;
  varyingB: Vec4;
  varyingC: Vec4;
}

/** Just before the alpha test. */
export interface Cutout {
  /** Where the base colour map is read. */
  uv: Vec2;
  pixel: Vec2;
  varyingA: Vec4;
  /** Out: multiplies alpha. */
  gain: number;
}

/** After the material's own maps, before any light. */
export interface Surface {
  position: Vec3;
  /** How far `position` moves to the next pixel. Its own derivative would not do: at 10 km a float steps by a millimetre. */
  stepX: Vec3;
  stepY: Vec3;
  /** Unit vector towards the eye. */
  view: Vec3;
  /** The interpolated normal on the side that is seen, without any normal map. */
  smoothNormal: Vec3;
  pixel: Vec2;
  varyingA: Vec4;
  varyingB: Vec4;
  varyingC: Vec4;
  /** What `Effect.foliage` computed: 1 on foliage and 0 on wood. It is 0 with no such effect, and 1 once given up. */
  foliage: number;
  /** The material's own occlusion map, which the engine applies. */
  bakedOcclusion: number;
  /** Out. */
  normal: Vec3;
  /** Out: base colour. */
  albedo: Vec3;
  /** Out: perceptual roughness. Materials without one start at 1, and ignore it. */
  roughness: number;
  /** Out. */
  metalness: number;
  /** Out: multiplies every highlight and reflection. */
  specular: number;
  /** Starts as `bakedOcclusion`. It dims ambient light and reflections, and micro-shadows the sun, once. */
  occlusion: number;
  /** Diffuse light that a thin surface passes. */
  transmittance: Vec3;
  /** How much of the sky overhead is open here: 1 unless the scene has a light field. */
  openSky: number;
}

/** Runs for the sun alone. The stock lobes and `lobes` are both lit by its irradiance × `shadow` × `visibility`. */
export interface Sunlight {
  /** Out. Starts as the engine's shadow map, 1 where there is none. */
  shadow: number;
  /** How far `shadow` accounts for this pixel's occluders. The light field supplies the rest. */
  mapped: number;
  /** Out: what is not a cast shadow, such as cloud and micro-shadows. */
  visibility: number;
  /** Out: BRDF × cosine to add to the stock material's. A negative value takes some of its diffuse back. */
  lobes: Vec3;
}

/** Runs for each other direct light. */
export interface Lamp {
  toLight: Vec3;
  /** Out: as in `Sunlight`. */
  lobes: Vec3;
}

/** After the lights. Light is irradiance ÷ π, so a uniform sky of radiance 1 gives 1. */
export interface Ambient {
  /** What the engine has for this normal from its environment map and its hemispheric and ambient lights. */
  stock: Vec3;
  /** The light that really arrives. Starts as `stock`. */
  front: Vec3;
  /** The same on the far side of a thin surface. */
  behind: Vec3;
  /** Out: multiplies the stock reflection. */
  reflection: Vec3;
  /** Out: radiance to add. */
  added: Vec3;
  /** Out: multiplies the stock ambient diffuse. The last step works it out from `front`. */
  diffuse: Vec3;
}

/** Before fog and tone mapping. */
export interface Outgoing {
  /** Out. */
  radiance: Vec3;
}

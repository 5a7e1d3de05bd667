/** Lights a surface from the light field. */
import { cloudGlow } from '../weather/cloud.ts';
import { adaptedLight, eyeGain, LUMINANCE, sheenGain, type Eye } from './eye.ts';
import {
  fetchField,
  fieldGround,
  fieldHeight,
  fieldSky,
  fieldSkyScatter,
  fieldSun,
  fieldSunScatter,
  fieldVisibility,
  type FieldLayout,
  type FieldSample,
} from './field.ts';
import {
  abs,
  dot,
  length,
  max,
  min,
  mix,
  normalize,
  reflect,
  saturate,
  smoothstep,
  vec3,
  vec4,
  type Texture3D,
  type Vec3,
  type Vec4,
} from '../gpu.ts';
import type { Ambient, Outgoing, Sunlight, Surface, World } from '../stages.ts';

/** Metres up a stem over which the litter and roots around it hide the sky, and how much they hide at its foot. */
const CONTACT_HEIGHT = 0.3;
const CONTACT_DARKENING = 0.4;
/** Metres up a plant over which its normal returns from the ground's to its own. */
const ROOT_HEIGHT = 0.5;

export interface ForestMaterial {
  /** Each is 0 or 1. */
  contact: number;
  rootBend: number;
  lightMapped: number;
}

/** The ambient light on one side of a surface, term by term. */
export interface ForestTerms {
  /** Shares of the open sky. */
  sky: number;
  scattered: Vec3;
  contact: number;
  adaptation: number;
  /** Their product with the sky's colour, as irradiance ÷ π. */
  light: Vec3;
}

export function readField(
  surface: Surface,
  first: Texture3D,
  firstLayout: FieldLayout,
  second: Texture3D,
  secondLayout: FieldLayout,
): FieldSample {
  return fetchField(first, firstLayout, second, secondLayout, surface.position, surface.smoothNormal);
}

/** A thin leaf is part of its cell's mist, so it reads the very point, for both of its sides. */
export function readLeafField(
  surface: Surface,
  first: Texture3D,
  firstLayout: FieldLayout,
  second: Texture3D,
  secondLayout: FieldLayout,
): FieldSample {
  return fetchField(first, firstLayout, second, secondLayout, surface.position, vec3(0));
}

export function shelterSurface(surface: Surface, field: FieldSample): Surface {
  return { ...surface, openSky: fieldSky(field, vec3(0, 1, 0)) };
}

/** Lights the foot of a card as the soil that it grows from is lit, so that no dark band parts them. */
export function bendAtRoot(surface: Surface, field: FieldSample, eye: Eye, material: ForestMaterial): Surface {
  const nearGround = (1 - smoothstep(0, ROOT_HEIGHT, fieldHeight(field) * eye.metresPerUnit)) * fieldGround(field);
  const bend = 1.5 * nearGround * material.rootBend * (1 + surface.normal.y);
  return { ...surface, normal: normalize(surface.normal.add(vec3(0, bend, 0))) };
}

/** `sky` is the open sky's radiance. */
export function forestTerms(
  field: FieldSample,
  normal: Vec3,
  sky: Vec3,
  sunIrradiance: Vec3,
  eye: Eye,
  contactOn: number,
): ForestTerms {
  const ground = fieldGround(field);
  const direct = fieldSky(field, normal);
  const scatteredLight = fieldSkyScatter(field, normal)
    .mul(sky)
    .add(fieldSunScatter(field, normal).mul(sunIrradiance).div(Math.PI));
  const light = sky.mul(direct).add(scatteredLight);
  const skyLuminance = max(dot(sky, LUMINANCE), 1e-9);

  const adaptation = eyeGain(light, eye);
  const foot = 1 - smoothstep(0, CONTACT_HEIGHT, fieldHeight(field) * eye.metresPerUnit);
  const contact = 1 - CONTACT_DARKENING * contactOn * ground * foot * (1 - max(normal.y, 0) * normal.y);
  return {
    sky: direct,
    scattered: scatteredLight.div(skyLuminance),
    contact,
    adaptation,
    light: adaptedLight(light, eye).mul(contact),
  };
}

/**
 * Over ground the sky's lower half is not seen, so its colour is taken from above, unless the side that a surface
 * faces is brighter still, as at sunset.
 */
function skyColor(own: Vec3, zenith: Vec3, field: FieldSample): Vec3 {
  return mix(own, max(own, zenith), fieldGround(field));
}

export function frontTerms(
  ambient: Ambient,
  surface: Surface,
  world: World,
  field: FieldSample,
  eye: Eye,
  material: ForestMaterial,
): ForestTerms {
  const sunIrradiance = world.sunIrradiance.mul(1 - world.overcast);
  return forestTerms(
    field,
    surface.normal,
    skyColor(ambient.front, ambient.zenith, field),
    sunIrradiance,
    eye,
    material.contact,
  );
}

export function forestAmbient(
  ambient: Ambient,
  surface: Surface,
  field: FieldSample,
  terms: ForestTerms,
  eye: Eye,
  material: ForestMaterial,
): Ambient {
  // A rough surface reflects what it is lit by; a smooth one, what lies along the mirror direction.
  const mirrored = fieldVisibility(field, reflect(surface.view.mul(-1), surface.normal));
  const seen = mix(mirrored, terms.sky, surface.roughness * surface.roughness);
  const reflection = min(terms.scattered.add(seen).mul(terms.contact * sheenGain(terms.adaptation, eye)), vec3(1));
  return {
    ...ambient,
    front: mix(terms.light, ambient.front, material.lightMapped),
    reflection: ambient.reflection.mul(reflection),
  };
}

export function forestBehind(
  ambient: Ambient,
  surface: Surface,
  world: World,
  field: FieldSample,
  eye: Eye,
  material: ForestMaterial,
): Ambient {
  const sunIrradiance = world.sunIrradiance.mul(1 - world.overcast);
  const sky = skyColor(ambient.behind, ambient.zenith, field);
  return {
    ...ambient,
    behind: forestTerms(field, surface.normal.mul(-1), sky, sunIrradiance, eye, material.contact).light,
  };
}

/** The sun is blocked by the shadow map where there is one, and by the field beyond it, never by both. */
export function forestSunlight(sun: Sunlight, field: FieldSample): Sunlight {
  return { ...sun, shadow: mix(fieldSun(field), sun.shadow, sun.mapped), mapped: 1 };
}

/** The columns of a matrix from the world to a shadow map's box of −1..1. */
export interface ShadowBox {
  x: Vec4;
  y: Vec4;
  z: Vec4;
  w: Vec4;
}

/** 1 well inside the engine's shadow map, falling to 0 at its end. */
export function mapCoverage(position: Vec3, box: ShadowBox, eyePosition: Vec3, shadowDistance: number): number {
  const at = abs(box.x.mul(position.x).add(box.y.mul(position.y)).add(box.z.mul(position.z)).add(box.w));
  const inBox = saturate(20 * (1 - max(at.x, at.y))) * saturate(100 * (1 - at.z));
  return inBox * saturate(10 * (1 - length(position.sub(eyePosition)) / max(shadowDistance, 1e-9)));
}

/** A map that the crowns are not drawn into cannot stand in for the field, and then both shade. */
export function fadeShadowMap(
  sun: Sunlight,
  surface: Surface,
  box: ShadowBox,
  eyePosition: Vec3,
  shadowDistance: number,
  crownsCast: boolean,
): Sunlight {
  const mapped = crownsCast ? sun.mapped * mapCoverage(surface.position, box, eyePosition, shadowDistance) : 0;
  return { ...sun, mapped, visibility: sun.visibility * (crownsCast ? 1 : sun.shadow) };
}

/** Draws a metallic or mirror-smooth plant as the dielectric that it is. A negative value is left alone. */
export function repairSurface(surface: Surface, metalness: number, roughness: number): Surface {
  return {
    ...surface,
    metalness: metalness < 0 ? surface.metalness : metalness,
    roughness: max(surface.roughness, roughness),
  };
}

/** `view` counts from 0, in the order of `DEBUG_VIEWS`. */
export function showTerm(
  outgoing: Outgoing,
  surface: Surface,
  sun: Sunlight,
  terms: ForestTerms,
  view: number,
  roleColor: Vec3,
): Outgoing {
  let radiance = vec3(terms.sky);
  if (view === 1) radiance = terms.scattered;
  if (view === 2) radiance = vec3(sun.shadow);
  if (view === 3) radiance = vec3(terms.contact);
  if (view === 4) radiance = vec3(surface.occlusion);
  if (view === 5) radiance = vec3(1 - 1 / terms.adaptation);
  if (view === 6) radiance = surface.transmittance;
  if (view === 7) radiance = roleColor;
  return { ...outgoing, radiance };
}

/** For custom shaders: ambient irradiance ÷ π under a sky of radiance `sky`, and in W the sun's transmittance. */
export function forestLight(
  position: Vec3,
  normal: Vec3,
  sky: Vec3,
  world: World,
  eye: Eye,
  first: Texture3D,
  firstLayout: FieldLayout,
  second: Texture3D,
  secondLayout: FieldLayout,
): Vec4 {
  const field = fetchField(first, firstLayout, second, secondLayout, position.add(world.origin), normal);
  const clear = 1 - world.overcast;
  const terms = forestTerms(field, normal, sky.add(cloudGlow(world)), world.sunIrradiance.mul(clear), eye, 0);
  return vec4(terms.light, fieldSun(field) * clear);
}

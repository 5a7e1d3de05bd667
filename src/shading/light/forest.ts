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
  lightFacing,
  scatterTint,
  type FieldLayout,
  type FieldSample,
} from './field.ts';
import {
  abs,
  clamp,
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

/** A glossy surface's reflection has a rim at least this soft, as a cosine. The field knows no sharper. */
const LEAST_SOFTNESS = 0.25;

/** The scene's sky. All but `leeway` are for each colour. */
export interface OpenSky {
  /** Irradiance ÷ π on open, level ground. */
  zenith: Vec3;
  /** The ratio within which a material's sky may differ from this one's few terms, and yet be the same sky. */
  leeway: number;
  /** The lower half's light over `zenith`, less 1, once `padding` has been added to it. */
  below: Vec3;
  padding: Vec3;
}

/** A material's own sky, as the light that it would give open, level ground. */
export interface OwnSky {
  /** As this surface's normal finds it, which keeps the stock light exactly in the open. */
  facing: Vec3;
  /** The same for light that comes from all over it. */
  overall: Vec3;
  /** The light on this normal with nothing in the way, even ground, as a share of that on level ground. */
  unhidden: number;
}

/** The ambient light on one side of a surface, term by term. */
export interface ForestTerms {
  /** Shares of the open sky. */
  sky: number;
  /** What a reflection sees of it. A rough surface reflects what it is lit by. */
  reflected: number;
  scattered: Vec3;
  contact: number;
  adaptation: number;
  /** Their product with the sky's colour, as irradiance ÷ π. */
  light: Vec3;
}

export function readField(surface: Surface, atlas: Texture3D, places: FieldLayout): FieldSample {
  return fetchField(atlas, places, surface.position, surface.smoothNormal);
}

/** A thin leaf is part of its cell's mist, so it reads the very point, for both of its sides. */
export function readLeafField(surface: Surface, atlas: Texture3D, places: FieldLayout): FieldSample {
  return fetchField(atlas, places, surface.position, vec3(0));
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

/** Divides what the engine has for a normal by what the scene's sky would give it, so a material's own environment counts. */
export function ownSky(
  ambient: Ambient,
  surface: Surface,
  field: FieldSample,
  places: FieldLayout,
  open: OpenSky,
): OwnSky {
  const lower = 0.5 - 0.5 * surface.normal.y;
  const unhidden = lightFacing(1, places.openSky, 0, surface.normal) + lower;
  // Over ground the lower half is never seen, so its colour must not count.
  const hidden = lower * fieldGround(field);
  const facing = ambient.front.add(open.padding.mul(hidden)).div(open.below.mul(hidden).add(unhidden));
  return { facing, overall: clamp(open.zenith, facing.div(open.leeway), facing.mul(open.leeway)), unhidden };
}

export function evenSky(radiance: Vec3): OwnSky {
  return { facing: radiance, overall: radiance, unhidden: 1 };
}

export function forestTerms(
  field: FieldSample,
  normal: Vec3,
  sky: OwnSky,
  sunIrradiance: Vec3,
  eye: Eye,
  contactOn: number,
): ForestTerms {
  const ground = fieldGround(field);
  const direct = fieldSky(field, normal);
  const scatteredLight = sky.overall
    .mul(fieldSkyScatter(field, normal))
    .add(sunIrradiance.mul(fieldSunScatter(field, normal) / Math.PI))
    .mul(scatterTint(field));
  const light = sky.facing.mul(direct).add(scatteredLight);
  const skyLuminance = max(dot(sky.overall, LUMINANCE), 1e-9);

  const adaptation = eyeGain(light, eye);
  const foot = 1 - smoothstep(0, CONTACT_HEIGHT, fieldHeight(field) * eye.metresPerUnit);
  const contact = 1 - CONTACT_DARKENING * contactOn * ground * foot * (1 - max(normal.y, 0) * normal.y);
  return {
    sky: direct / sky.unhidden,
    reflected: direct / sky.unhidden,
    scattered: scatteredLight.div(skyLuminance),
    contact,
    adaptation,
    light: adaptedLight(light, eye).mul(contact),
  };
}

export function frontTerms(
  surface: Surface,
  world: World,
  field: FieldSample,
  sky: OwnSky,
  eye: Eye,
  material: ForestMaterial,
): ForestTerms {
  return forestTerms(field, surface.normal, sky, world.sunIrradiance.mul(1 - world.overcast), eye, material.contact);
}

/** A smooth surface reflects what lies along the mirror direction. */
export function glossyTerms(
  terms: ForestTerms,
  surface: Surface,
  field: FieldSample,
  places: FieldLayout,
): ForestTerms {
  const rough = surface.roughness * surface.roughness;
  const mirrored = reflect(surface.view.mul(-1), surface.normal);
  return {
    ...terms,
    reflected: mix(fieldVisibility(field, places.openSky, mirrored, LEAST_SOFTNESS + rough), terms.sky, rough),
  };
}

export function forestAmbient(ambient: Ambient, terms: ForestTerms, eye: Eye, material: ForestMaterial): Ambient {
  const seen = terms.scattered.add(terms.reflected);
  return {
    ...ambient,
    front: mix(terms.light, ambient.front, material.lightMapped),
    reflection: ambient.reflection.mul(min(seen.mul(terms.contact * sheenGain(terms.adaptation, eye)), vec3(1))),
  };
}

export function forestBehind(
  ambient: Ambient,
  surface: Surface,
  world: World,
  field: FieldSample,
  sky: OwnSky,
  eye: Eye,
  material: ForestMaterial,
): Ambient {
  const sunIrradiance = world.sunIrradiance.mul(1 - world.overcast);
  const behind = forestTerms(field, surface.normal.mul(-1), evenSky(sky.overall), sunIrradiance, eye, material.contact);
  return { ...ambient, behind: behind.light };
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
  atlas: Texture3D,
  places: FieldLayout,
): Vec4 {
  const field = fetchField(atlas, places, position.add(world.origin), normal);
  const clear = 1 - world.overcast;
  const terms = forestTerms(field, normal, evenSky(sky.add(cloudGlow(world))), world.sunIrradiance.mul(clear), eye, 0);
  return vec4(terms.light, fieldSun(field) * clear);
}

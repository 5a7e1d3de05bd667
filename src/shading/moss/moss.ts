/** Moss as a layer over any surface, shaded after Brinck and Maximov 2016, "The Technical Art of Uncharted 4". */
import { sheenCharlie } from '../brdf/sheen.ts';
import { PI } from '../brdf/brdf.ts';
import { abs, dot, max, min, mix, normalize, saturate, vec3, type Vec3 } from '../gpu.ts';
import { MOSS_MEAN_HEIGHT, MOSS_MEAN_LIGHT, type MossDetail } from './detail.ts';
import { outOfMossFrame, type MossFrame } from './frame.ts';
import type { MossHabit } from './habit.ts';
import type { MossSite } from './mask.ts';
import type { Ambient, Lamp, Sunlight, Surface, World } from '../stages.ts';

export interface MossLayer {
  /** The share of the pixel that is moss. */
  cover: number;
  /** 1 at the edge of a patch. Bark is stained from about 0.7, and the moss is at its deepest by 1.3. */
  depth: number;
  /** From 0 face on to 1 at a glancing view, where only tips are seen. */
  rim: number;
}

const LICHEN_GREY = vec3(0.3, 0.34, 0.27);
const LICHEN_GREEN = vec3(0.19, 0.24, 0.11);
/** Multiply the moss's colour. */
const DRY_TINT = vec3(1.4, 1.1, 1.15);
const LUSH_TINT = vec3(0.66, 0.72, 0.75);
/** Light that has passed through a few leaves. */
const WRAP_TINT = vec3(0.9, 1, 0.5);
/** As scans have it. It also makes rain deepen moss less than bark. */
const ROUGHNESS = 0.6;
const WRAP = 0.5;
const SHEEN_ROUGHNESS = 0.55;

export function mossLayer(surface: Surface, site: MossSite, detail: MossDetail, habit: MossHabit): MossLayer {
  // On a wide patch, mounds that broke the edge as much would show the tile's repeat.
  const mounds = 0.1 + 0.55 / habit.patchMetres;
  const rough = mounds * (detail.height - MOSS_MEAN_HEIGHT) + 0.27 * (detail.light - MOSS_MEAN_LIGHT);
  const depth = site.growth * (1 + rough);
  const edgeOn = 1 - abs(dot(surface.smoothNormal, surface.view));
  const cover = saturate(0.5 + (depth - 1) * 7 * site.sharpness);
  return { cover, depth, rim: edgeOn * edgeOn };
}

/** What lies under and between the moss: crusts of lichen, a film of algae, and the shade of the moss's edge. */
function mossUnderlay(albedo: Vec3, site: MossSite, detail: MossDetail, depth: number, color: Vec3): Vec3 {
  const crust = saturate((site.lichen + 0.45 * detail.light - 0.9 * detail.height - 0.45) * 9 * site.sharpness);
  const lichen = mix(LICHEN_GREY, LICHEN_GREEN, saturate(0.4 + site.middle.x)).mul(0.55 + detail.light);
  const stain = saturate((depth - 0.55) * 2.6);
  return mix(mix(albedo, lichen, 0.75 * crust), color.mul(vec3(0.45, 0.36, 0.5)), 0.75 * stain * stain);
}

export function mossSurface(
  surface: Surface,
  frame: MossFrame,
  site: MossSite,
  detail: MossDetail,
  layer: MossLayer,
  habit: MossHabit,
): Surface {
  const deep = saturate(((layer.depth - 0.95) * 2.8) / habit.patchMetres);
  // Mounds of one size everywhere would look like scales. In places they merge into a mat, which has larger swells.
  const matted = saturate(0.55 + 0.5 * site.middle.y);
  const swells = 0.05 * dot(site.fine, site.fine.yzx) - 0.55 * matted * (detail.height - MOSS_MEAN_HEIGHT);
  const light = mix(saturate(detail.light + swells) * mix(0.85, 1.1, deep), 0.62, 0.4 * layer.rim);
  // Old stems are dark and brown, and tips yellow.
  const pigment = vec3(0.2, 0.14, 0.3).add(
    vec3(0.9, 2, 1.3)
      .add(vec3(2.2, 0.3, 0.9).mul(light))
      .mul(light),
  );
  const dryness = saturate(0.5 + 0.3 * site.broad.x * site.middle.z + 0.22 * site.middle.x + 0.12 * site.fine.y);
  const moss = min(habit.color.mul(pigment).mul(mix(LUSH_TINT, DRY_TINT, dryness)), vec3(1));
  // Deep moss hides the relief under it.
  const bed = mix(surface.normal, surface.smoothNormal, 0.4 + 0.5 * deep);
  const slope = outOfMossFrame(frame, detail.lean.mul(1 - 0.5 * matted).add(site.fine.mul(0.14)));
  const lean = slope.sub(surface.smoothNormal.mul(dot(slope, surface.smoothNormal)));
  const occlusion = saturate(0.42 + 0.35 * detail.height + 0.65 * light) * mix(surface.occlusion, 1, 0.5 + 0.4 * deep);
  return {
    ...surface,
    albedo: mix(mossUnderlay(surface.albedo, site, detail, layer.depth, habit.color), moss, layer.cover),
    normal: normalize(mix(surface.normal, bed.add(lean), layer.cover)),
    roughness: mix(surface.roughness, ROUGHNESS, layer.cover),
    metalness: surface.metalness * (1 - layer.cover),
    specular: mix(surface.specular, 0.1, layer.cover),
    occlusion: mix(surface.occlusion, occlusion, layer.cover),
  };
}

/** The light that tips scatter on top of the albedo. It is never more than the albedo absorbs, so none is gained. */
function mossTips(albedo: Vec3): Vec3 {
  const absorbed = vec3(1).sub(albedo);
  return albedo.mul(absorbed).mul(absorbed);
}

/** Lambert's cosine carried round the terminator. Dividing twice keeps its energy. */
export function mossWrap(cosLight: number): number {
  return saturate((cosLight + WRAP) / ((1 + WRAP) * (1 + WRAP)));
}

/** Swaps half of the stock diffuse for a tinted wrap that ignores the normal map, and adds fuzz. BRDF × cosine. */
export function mossSoftLobes(surface: Surface, layer: MossLayer, toLight: Vec3): Vec3 {
  const wrapped = mossWrap(dot(surface.smoothNormal, toLight));
  const swapped = WRAP_TINT.mul(wrapped)
    .sub(saturate(dot(surface.normal, toLight)))
    .mul(0.5);
  // Fibres glow at the rim from behind, and hide their own shadows from the front.
  const along = dot(surface.view, toLight);
  const fuzz = wrapped * along * along * (along < 0 ? 2.4 * layer.rim : 0.4);
  return surface.albedo
    .mul(swapped)
    .add(mossTips(surface.albedo).mul(fuzz))
    .mul(layer.cover / PI);
}

export function mossSheenLobe(surface: Surface, layer: MossLayer, toLight: Vec3): Vec3 {
  const sheen = sheenCharlie(surface.smoothNormal, surface.view, toLight, SHEEN_ROUGHNESS);
  return mossTips(surface.albedo).mul(1.6 * layer.cover * sheen * saturate(dot(surface.smoothNormal, toLight)));
}

export function mossSun(sun: Sunlight, surface: Surface, layer: MossLayer, world: World): Sunlight {
  if (layer.cover <= 0) return sun;
  return { ...sun, lobes: sun.lobes.add(mossSoftLobes(surface, layer, world.toSun)) };
}

export function mossSunSheen(sun: Sunlight, surface: Surface, layer: MossLayer, world: World): Sunlight {
  if (layer.cover <= 0) return sun;
  return { ...sun, lobes: sun.lobes.add(mossSheenLobe(surface, layer, world.toSun)) };
}

export function mossLamp(lamp: Lamp, surface: Surface, layer: MossLayer): Lamp {
  if (layer.cover <= 0) return lamp;
  const lobes = mossSoftLobes(surface, layer, lamp.toLight).add(mossSheenLobe(surface, layer, lamp.toLight));
  return { ...lamp, lobes: lamp.lobes.add(lobes) };
}

/** The sheen's share of the sky, and colour put back where occlusion is darkest, for the light that bounces there. */
export function mossAmbient(ambient: Ambient, surface: Surface, layer: MossLayer): Ambient {
  const bounced = WRAP_TINT.mul((0.6 * (1 - surface.occlusion)) / max(surface.occlusion, 0.3));
  const share = mossTips(surface.albedo).mul(bounced.add(0.1 + 0.4 * layer.rim));
  return { ...ambient, added: ambient.added.add(ambient.front.mul(share).mul(layer.cover)) };
}

/** Turns an engine's material into a `Look`, reading its textures through the GPU. */
import { effectsOn } from '../patch/attach.ts';
import type { Effect } from '../patch/effect.ts';
import type { MaterialFacts, SceneHost, TextureFacts } from './host.ts';
import { remember } from '../core/remember.ts';
import { pause } from '../core/slices.ts';
import { PROBE_BANDS_PER_PICTURE, PROBE_LEVELS } from '../shading/texture/probe.ts';
import { UNKNOWN_ALBEDO, type Image, type Look } from '../core/part.ts';

/** A row of 64 texels is the least that WebGPU reads back without padding. */
const [SMALL, LARGE] = [64, 256];

/** A call waits this long for a texture. One that takes longer is added when it arrives. */
export const TEXTURE_PATIENCE_MS = 3000;

/** How a cut-out's alpha thins out down its mips. */
export interface AlphaLevels extends TextureFacts {
  /** For each mip level, alpha at the same scattered points. */
  levels: Uint8Array[];
}

export interface ReadLook {
  facts: MaterialFacts;
  look: Look;
  /** The effect that makes its surface, if it is one of our materials. */
  made?: Effect;
  alphaLevels?: AlphaLevels;
  occlusionImage?: Image;
  /** The textures that had not loaded, and so were left out. */
  waitingFor: object[];
}

const channelOf = (data: Uint8Array, channel: number): Uint8Array =>
  Uint8Array.from({ length: data.length / 4 }, (_, i) => data[i * 4 + channel]);

export class LookReader {
  readonly #host: SceneHost;
  readonly #probes = new WeakMap<object, Map<string, Promise<Image>>>();

  constructor(host: SceneHost) {
    this.#host = host;
  }

  /** Waits a while for textures that are loading, for as long as `isPatient` holds. */
  async readWhenLoaded(material: object, isPatient: () => boolean): Promise<ReadLook> {
    const read = await this.read(material);
    if (!isPatient() || !read.waitingFor.length) return read;
    const deadlineMs = performance.now() + TEXTURE_PATIENCE_MS;
    const isLoading = (texture: object): boolean => !this.#host.describeTexture(texture);
    while (isPatient() && read.waitingFor.some(isLoading) && performance.now() < deadlineMs) await pause(30);
    return this.read(material);
  }

  async read(material: object): Promise<ReadLook> {
    const facts = this.#host.describeMaterial(material);
    const waitingFor: object[] = [];
    const probe = async (texture: object | undefined, size: number, isColor: boolean): Promise<Image | undefined> => {
      if (!texture || facts.unlit) return undefined;
      if (!this.#host.describeTexture(texture)) return void waitingFor.push(texture);
      const height = size + (size / PROBE_BANDS_PER_PICTURE) * PROBE_LEVELS;
      const known = remember(this.#probes, texture, () => new Map<string, Promise<Image>>());
      return remember(known, `${size}${isColor}`, () => this.#host.probeTexture(texture, size, height, isColor));
    };
    const picture = (image: Image | undefined): Image | undefined =>
      image && { width: image.width, height: image.width, data: image.data.slice(0, image.width ** 2 * 4) };
    const mean = async (map: MaterialFacts['roughnessMap']): Promise<number> => {
      const image = picture(await probe(map?.[0], SMALL, false));
      return image ? channelOf(image.data, map![1]).reduce((sum, value) => sum + value, 0) / 255 / SMALL ** 2 : 1;
    };

    const { colorMap, alphaMap, diffuseTransmission: transmission } = facts;
    const size = facts.alphaMode === 'opaque' ? SMALL : LARGE;
    const [color, alpha, transmitted, occlusion, metalness, roughness] = await Promise.all([
      probe(colorMap, size, true),
      probe(alphaMap?.[0], size, false),
      probe(transmission?.colorMap, size, true),
      probe(facts.occlusionMap, SMALL, false),
      mean(facts.metalness ? facts.metalnessMap : undefined),
      mean(facts.roughnessMap),
    ]);

    const whole = alpha ? withAlpha(color, alpha, alphaMap![1]) : color;
    const made = effectsOn(material).findLast(({ role }) => role);
    const colorUnknown = !made && (facts.colorUnknown || (facts.unlit && !!colorMap));
    const tint = made?.meanColor ?? Array<number>(3).fill(colorUnknown ? UNKNOWN_ALBEDO : 1);
    const look: Look = {
      ...facts,
      colorUnknown,
      declaredRole: made?.role ?? facts.declaredRole,
      color: [facts.color[0] * tint[0], facts.color[1] * tint[1], facts.color[2] * tint[2]],
      image: picture(whole),
      metalness: facts.metalness * metalness,
      roughness: facts.roughness * roughness,
      diffuseTransmission: transmission?.factor
        ? { factor: transmission.factor, color: transmission.color, image: picture(transmitted) }
        : undefined,
    };
    // Engine objects would stop a look from being posted to a worker.
    for (const name of ['colorMap', 'alphaMap', 'metalnessMap', 'roughnessMap', 'occlusionMap'])
      Reflect.deleteProperty(look, name);
    const read = { facts, look, made, waitingFor, occlusionImage: picture(occlusion) };
    if (!whole || facts.alphaMode !== 'mask') return read;

    const band = (size * size * 4) / PROBE_BANDS_PER_PICTURE;
    const bands = whole.data.subarray(size * size * 4);
    const levels = Array.from({ length: PROBE_LEVELS }, (_, i) =>
      channelOf(bands.subarray(i * band, (i + 1) * band), 3),
    );
    const texture = this.#host.describeTexture(alpha ? alphaMap![0] : colorMap!)!;
    return { ...read, alphaLevels: { ...texture, levels } };
  }
}

function withAlpha(color: Image | undefined, alpha: Image, channel: number): Image {
  const data = color?.data.slice() ?? new Uint8Array(alpha.data.length).fill(255);
  for (let i = 0; i < data.length; i += 4) data[i + 3] = (data[i + 3] * alpha.data[i + channel]) / 255;
  return { ...alpha, data };
}

/** A solved field as a texture and its layout, and its lookup on the CPU. */
import { readBox, writeBoxes, type DataTexture, type TexelPlace } from '../core/texture.ts';
import {
  fetchField,
  fieldGround,
  fieldHeight,
  fieldSky,
  fieldSkyScatter,
  fieldSun,
  fieldSunScatter,
  scatterTint,
  type FieldLayout,
  type FieldSample,
} from '../shading/light/field.ts';
import { mix, vec2, vec3, vec4, type Texture3D, type Vec3 } from '../shading/gpu.ts';
import type { Point, Rgb } from '../core/part.ts';
import type { AtlasUpdate } from './atlas.ts';
import { clamp } from './grid.ts';
import type { Layout } from './layout.ts';
import { fromHalf, toHalf } from '../core/half.ts';

/** The light on a surface, as shares of the light above the canopy. */
export interface Light {
  /** The sky's irradiance on it ÷ that on open, level ground. Under an even sky, the cosine-weighted share that sees sky. */
  sky: number;
  /** Irradiance from scattered skylight ÷ the same. */
  skyScatter: Rgb;
  /** Irradiance from scattered sunlight ÷ the sun's facing irradiance. */
  sunScatter: Rgb;
  /** The share of the sun's beam that arrives. */
  sun: number;
  height: number;
  /** 1 over ground, 0 where there is none. */
  ground: number;
}

/** In fixed point, as on a GPU, so that a texel's centre reads that texel alone. */
const placeIn = (coordinate: number, texels: number): number =>
  clamp(Math.round((coordinate * texels - 0.5) * 4096) / 4096, 0, texels - 1);

function trilinear(texture: DataTexture): Texture3D {
  return {
    sample(at) {
      const { width, height, depth, data } = texture;
      const [x, y, z] = [placeIn(at.x, width), placeIn(at.y, height), placeIn(at.z, depth)];
      const first = (((z | 0) * height + (y | 0)) * width + (x | 0)) * 4;
      const along = (at: number, step: number, share: number, read: (at: number) => number): number => {
        const low = read(at);
        return share ? low + (read(at + step) - low) * share : low;
      };
      const texel = (at: number): number => fromHalf(data[at]);
      const row = (at: number): number => along(at, 4, x - (x | 0), texel);
      const slice = (at: number): number => along(at, 4 * width, y - (y | 0), row);
      const channel = (i: number): number => along(first + i, 4 * width * height, z - (z | 0), slice);
      return vec4(channel(0), channel(1), channel(2), channel(3));
    },
  };
}

function layoutFrom(layout: Layout): FieldLayout {
  const vectorOf = (value: unknown): unknown =>
    Array.isArray(value) ? [vec2, vec3, vec4][value.length - 2](...(value as [never])) : value;
  const entries = Object.entries(layout).map(([name, value]) => [name, vectorOf(value)]);
  return { ...Object.fromEntries(entries), oldShare: 0, oldSlot: 0 };
}

/** Open sky all round: a level of one texel a band, whose ground is none. */
function openField(): [DataTexture, Layout] {
  const data = Uint16Array.from([0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1], toHalf);
  const none = [0, 0, 0, 0];
  const layout: Layout = {
    bounds: none,
    perWidth: none,
    perHeight: none,
    inners: none,
    innerTops: none,
    grounds: [1 / 4, 0, 0, 0],
    centresX: [0, 0, 0],
    centresZ: [0, 0, 0],
    reaches: [0, 0, 0],
    tops: [0, 0, 0],
    openSky: [0.5, 0, 0],
    origin: [0, 0],
    focus: [0, 0],
    texelScale: [0, 0],
    firstTexel: [1 / 6, 0.5],
    slice: 1 / 2,
    depth: 2,
    top: 0,
    base: 0,
    unit: 1,
    leastSize: 1,
    mostSize: 1,
    growth: 0,
    hasWalls: false,
  };
  const size = { width: 3, height: 1, depth: 2 };
  return [{ kind: '3d', format: 'rgba16f', wrap: 'clamp', mipmaps: false, ...size, data, version: 0 }, layout];
}

export class LightField {
  /** What `fetchField` takes. It starts as open sky. */
  readonly texture: DataTexture;
  layout: FieldLayout;
  /** The option, or what was inferred from the plants. Known from first light on. */
  metresPerUnit = 1;
  readonly #sampler: Texture3D;
  /** Which half of a live texture has the newest light, and where the other half lacks it. */
  #slot = 0;
  #lacking: TexelPlace[] = [];
  /** The layouts that a fade runs between. */
  #old: FieldLayout;
  #new: FieldLayout;

  constructor() {
    const [texture, layout] = openField();
    this.#sampler = trilinear((this.texture = texture));
    this.layout = this.#old = this.#new = layoutFrom(layout);
  }

  /** Writes new light into the slot that is not shown, and shows that. */
  store({ layout, texture, boxes, before, lacking }: AtlasUpdate): void {
    const own = this.texture;
    const rows = (texture ?? own).height / 2;
    const inSlot = <Place extends TexelPlace>(place: Place, slot: number): Place => ({
      ...place,
      y: place.y + slot * rows,
    });
    const slot = (this.#slot = texture ? 0 : 1 - this.#slot);
    if (texture) Object.assign(own, texture, { version: own.version + 1 });
    else {
      const replaced = new Set(lacking.map((place) => JSON.stringify(place)));
      const stale = this.#lacking.filter((place) => !replaced.has(JSON.stringify(place)));
      writeBoxes(own, [
        ...stale.map((place) => inSlot({ ...place, data: readBox(own, inSlot(place, 1 - slot)) }, slot)),
        ...boxes.map((box) => inSlot(box, slot)),
        ...before.map((box) => inSlot(box, 1 - slot)),
      ]);
    }
    this.#lacking = lacking;
    this.#old = this.#new;
    this.#new = layoutFrom({ ...layout, firstTexel: [layout.firstTexel[0], layout.firstTexel[1] + slot / 2] });
    this.layout = { ...this.#new, oldSlot: 0.5 - slot };
  }

  /** Gives the newest light a share, and the light before it the rest. */
  protected weigh(share: number): void {
    this.layout.oldShare = 1 - share;
    this.layout.focus = mix(this.#old.focus, this.#new.focus, share);
    this.layout.openSky = mix(this.#old.openSky, this.#new.openSky, share);
  }

  /** `fetchField` on the CPU. */
  fetch(position: Vec3, normal: Vec3): FieldSample {
    return fetchField(this.#sampler, this.layout, position, normal);
  }

  /** Writes the means over all directions: direct sky, sky scatter RGB, sun scatter RGB, and the sun's transmittance. */
  meanLight(x: number, y: number, z: number, target: Float32Array): void {
    const { sky, skyScatter, sunScatter, sun } = this.sample([x, y, z], [0, 0, 0]);
    target.set([sky, ...skyScatter, ...sunScatter, sun]);
  }

  /** The light on a surface at `position` that faces the unit vector `normal`, exactly as a shader reads it. */
  sample(position: Point, normal: Point = [0, 1, 0]): Light {
    const facing = vec3(...normal);
    const field = this.fetch(vec3(...position), facing);
    const { x, y, z } = scatterTint(field);
    const tinted = (light: number): Rgb => [x * light, y * light, z * light];
    return {
      sky: fieldSky(field, facing),
      skyScatter: tinted(fieldSkyScatter(field, facing)),
      sunScatter: tinted(fieldSunScatter(field, facing)),
      sun: fieldSun(field),
      height: fieldHeight(field),
      ground: fieldGround(field),
    };
  }
}

/** The outlines of near trunks as the sun sees them, drawn on the CPU as distances, so that one fetch gives a penumbra. */
import { toHalf } from '../../core/half.ts';
import { isSameList } from '../../core/lists.ts';
import type { Work } from '../../core/slices.ts';
import type { DataTexture } from '../../core/texture.ts';
import { TRUNK_MAP_METRES, TRUNK_REACH_METRES } from '../../shading/sun/dapple.ts';
import { findingLimbs } from '../../scene/limbs/find.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { along, type Frame } from './frame.ts';
import { isUsable } from '../../scene/placements.ts';
import type { CasterPolicy } from './policy.ts';

/** An upright trunk runs down the map's columns, so only its width needs fine texels. */
const [WIDTH, HEIGHT] = [512, 128];
const [TEXEL_WIDTH, TEXEL_HEIGHT] = [TRUNK_MAP_METRES / WIDTH, TRUNK_MAP_METRES / HEIGHT];
/** Metres. A thinner stem would fall between texels, and is left to the flecks. */
const LEAST_RADIUS = 0.06;
/** Metres to each side over which the light field smears a trunk's shadow. Distances are kept this far out. */
const FIELD_BLUR = 0.8;
const SLACK = TRUNK_MAP_METRES / 2 - TRUNK_REACH_METRES - 2 * TEXEL_HEIGHT;
/** X, Y, Z and the radius, at each end. */
const SEGMENT_FLOATS = 8;

/** The segments of every upright stem, in the world and in metres. */
function* stemsOf(geometry: Geometry, m: Float32Array, metresPerUnit: number): Work<Float64Array> {
  const stems: number[] = [];
  const { segments } = yield* findingLimbs(geometry);
  for (let at = 0; at < m.length; at += 16) {
    yield;
    const place = ([x, y, z]: Point): number[] =>
      [0, 1, 2].map((i) => (m[at + i] * x + m[at + 4 + i] * y + m[at + 8 + i] * z + m[at + 12 + i]) * metresPerUnit);
    const scales = [0, 4, 8].map((i) => Math.hypot(m[at + i], m[at + i + 1], m[at + i + 2]) * metresPerUnit);
    // Two of the three axes lie across a trunk.
    const scale = scales.sort((a, b) => a - b)[1];
    for (const { start, end, startRadius, endRadius } of segments) {
      if (startRadius * scale < LEAST_RADIUS) continue;
      const [from, to] = [place(start), place(end)];
      if (Math.abs(to[1] - from[1]) > Math.hypot(to[0] - from[0], to[2] - from[2]))
        stems.push(...from, startRadius * scale, ...to, endRadius * scale);
    }
  }
  return Float64Array.from(stems);
}

/** The stems that cast. */
export class Stems {
  /** It is replaced when they change. */
  all: readonly Float64Array[] = [];
  #known = new WeakMap<object, Float64Array>();
  #metresPerUnit = 1;

  *read(policy: CasterPolicy): Work {
    if (policy.metresPerUnit !== this.#metresPerUnit) this.#known = new WeakMap();
    this.#metresPerUnit = policy.metresPerUnit;
    const all: Float64Array[] = [];
    for (const surveyed of policy.materials.values()) {
      for (const it of surveyed.role === 'bark' || surveyed.role === 'plant' ? surveyed.placements : []) {
        const { mesh, geometry, transforms } = it;
        if (!isUsable(it) || !it.visible || !policy.casts(mesh, surveyed, geometry, transforms)) continue;
        if (!this.#known.has(it)) this.#known.set(it, yield* stemsOf(geometry, transforms, this.#metresPerUnit));
        all.push(this.#known.get(it)!);
        yield;
      }
    }
    if (!isSameList(all, this.all)) this.all = all;
  }
}

export class TrunkMap {
  readonly texture: DataTexture = {
    kind: '2d',
    format: 'rgba16f',
    wrap: 'clamp',
    mipmaps: false,
    width: WIDTH,
    height: HEIGHT,
    depth: 1,
    data: new Uint16Array(4 * WIDTH * HEIGHT),
    version: 0,
  };
  /** From the focus, in sun space and in metres. */
  readonly offset: Float32Array = new Float32Array(3);
  readonly #centre = new Float64Array(3);
  readonly #texels = new Float32Array(4 * WIDTH * HEIGHT);
  #stems: readonly Float64Array[] = [];
  #turns = -1;

  follow(frame: Frame, stems: Stems, metresPerUnit: number): void {
    let stale = frame.turns !== this.#turns || stems.all !== this.#stems;
    for (let i = 0; i < 3; i++) stale ||= Math.abs(frame.place[i] * metresPerUnit - this.#centre[i]) > SLACK;
    if (stale) {
      this.#stems = stems.all;
      this.#turns = frame.turns;
      for (let i = 0; i < 3; i++)
        this.#centre[i] = TEXEL_HEIGHT * Math.round((frame.place[i] * metresPerUnit) / TEXEL_HEIGHT);
      this.#draw(frame);
    }
    for (let i = 0; i < 3; i++) this.offset[i] = this.#centre[i] - frame.place[i] * metresPerUnit;
  }

  #draw({ axisX, axisY, axisZ }: Frame): void {
    const texels = this.#texels.fill(0);
    const { data } = this.texture;
    for (let i = 0; i < texels.length; i += 4) texels[i] = FIELD_BLUR;
    const axes = [axisX, axisY, axisZ];
    const segment = new Float64Array(SEGMENT_FLOATS);
    for (const stems of this.#stems) {
      for (let at = 0; at < stems.length; at += 4) {
        const end = at % SEGMENT_FLOATS;
        for (let i = 0; i < 3; i++)
          segment[end + i] = along(axes[i], stems[at], stems[at + 1], stems[at + 2]) - this.#centre[i];
        segment[end + 3] = stems[at + 3];
        if (end) this.#drawSegment(segment);
      }
    }
    data.fill(0);
    const clear = toHalf(FIELD_BLUR);
    for (let i = 0; i < texels.length; i += 4) {
      data[i] = clear;
      if (texels[i + 3]) for (let k = i; k < i + 3; k++) data[k] = toHalf(texels[k]);
    }
    this.texture.version++;
  }

  #drawSegment([x0, y0, z0, radius0, x1, y1, z1, radius1]: Float64Array): void {
    const texels = this.#texels;
    const reach = Math.max(radius0, radius1) + FIELD_BLUR;
    const firstColumn = Math.max(Math.floor((Math.min(x0, x1) - reach) / TEXEL_WIDTH + WIDTH / 2), 0);
    const endColumn = Math.min((Math.max(x0, x1) + reach) / TEXEL_WIDTH + WIDTH / 2, WIDTH);
    const endRow = Math.min((Math.max(y0, y1) + reach) / TEXEL_HEIGHT + HEIGHT / 2, HEIGHT);
    const squaredLength = (x1 - x0) ** 2 + (y1 - y0) ** 2 + 1e-9;
    for (
      let row = Math.max(Math.floor((Math.min(y0, y1) - reach) / TEXEL_HEIGHT + HEIGHT / 2), 0);
      row < endRow;
      row++
    ) {
      const y = (row + 0.5 - HEIGHT / 2) * TEXEL_HEIGHT - y0;
      for (let column = firstColumn; column < endColumn; column++) {
        const x = (column + 0.5 - WIDTH / 2) * TEXEL_WIDTH - x0;
        const share = Math.min(Math.max((x * (x1 - x0) + y * (y1 - y0)) / squaredLength, 0), 1);
        const radius = radius0 + share * (radius1 - radius0);
        const fromAxis = Math.sqrt((x - share * (x1 - x0)) ** 2 + (y - share * (y1 - y0)) ** 2);
        const at = 4 * (row * WIDTH + column);
        if (fromAxis - radius < texels[at]) {
          texels[at] = fromAxis - radius;
          texels[at + 1] = z0 + share * (z1 - z0);
          texels[at + 3] = 1;
        }
        // A tent with the area of the trunk's own shadow.
        const tent = ((2 * radius) / (radius + FIELD_BLUR)) * (1 - fromAxis / (radius + FIELD_BLUR));
        texels[at + 2] = Math.min(Math.max(texels[at + 2], tent), 0.9);
      }
    }
  }
}

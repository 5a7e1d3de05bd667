/** Turns a species, a finish and a cut into the shader's uniforms. All woods then share one program. */
import { luminance } from '../../shading/brdf/convert.ts';
import { max, mix, pow, vec2, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Sawing } from '../../shading/wood/board.ts';
import { FIELD_SIZE, PORE_ROW, type Timber } from '../../shading/wood/timber.ts';
import { LARGE_PORE_TEXELS, RAY_TEXELS, SMALL_PORE_TEXELS } from './field.ts';
import type { WoodRecipe } from './options.ts';
import type { WoodColor } from './species.ts';

/** Scattered pores at the start and at the end of a year. */
const SCATTER = { ring: [0.35, 0.2], 'semi-ring': [1.3, 0.45], diffuse: [0.6, 0.45], none: [0.16, 0.3] } as const;
const RING_ANGLES = { flat: 0, rift: Math.PI / 4, quarter: Math.PI / 2, end: 0.4, log: 0 };
const SILVER = /* @__PURE__ */ vec3(0.265, 0.25, 0.225);

function linear(color: WoodColor): Vec3 {
  if (typeof color !== 'string') return max(vec3(...color), vec3(1e-3));
  const [r, g, b] = [1, 3, 5].map((at) => ((parseInt(color.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4);
  return vec3(r, g, b);
}

export function timberOf({ species, finish, cut }: WoodRecipe): Timber {
  const { depth, soak, weathering } = finish;
  const tint = linear(finish.tint);
  /** Wetted fibres scatter less, so light meets more pigment before it leaves. */
  const finished = (color: WoodColor, uptake: number, silver: number): Vec3 => {
    const raw = linear(color);
    const coated = pow(raw, vec3(1 + 0.2 * depth)).mul(pow(tint, vec3(1 + soak * uptake)));
    return mix(coated, SILVER.mul(silver * (0.7 + 0.7 * luminance(raw))), 0.92 * weathering);
  };
  const softwood = species.pores === 'none';
  const early = finished(species.earlywood, softwood ? 0.05 : 0, 1);
  const ringPorous = species.pores === 'ring';
  const poreTexel = species.poreDiameter / (ringPorous ? LARGE_PORE_TEXELS : SMALL_PORE_TEXELS);
  const lateMiddle = 1 - Math.min(Math.max(species.latewoodShare, 0.02), 0.98);
  const lateSpread = Math.min(lateMiddle, 1 - lateMiddle) * (1 - 0.85 * species.abruptness);
  const bare = mix(linear(species.earlywood), early.mul(1.5), weathering).div(early);
  return {
    early,
    late: finished(species.latewood, softwood ? 0.2 : 0.1, 0.68),
    sapTint: finished(species.sapwood, 0.15, 1).div(early),
    poreTint: pow(vec3(0.36, 0.31, 0.26), vec3(1 + 0.4 * depth + 0.6 * soak + 0.3 * weathering)),
    rayTint: mix(vec3(1.12, 1.12, 1.08), vec3(1), weathering).mul(1 + 0.3 * soak),
    knotTint: mix(vec3(0.3, 0.24, 0.19), vec3(0.33, 0.3, 0.27), weathering),
    bareTint: pow(bare, vec3(0.75)),
    streak: mix(vec3(0.95, 1.1, 1.2), vec3(1.1, 1.3, 1.65), weathering).mul(
      mix((0.25 + 1.1 * species.streaks) * (1 + 0.3 * depth), 1, weathering),
    ),
    ringWidth: species.ringWidth,
    unevenness: 0.88,
    lateRamp: vec2(lateMiddle - lateSpread, lateMiddle + lateSpread),
    sapwood: species.sapwoodWidth,
    waviness: 0.001 + 0.006 * species.waviness,
    knots: species.knots,
    poreTexel,
    poreBand: ringPorous ? 2 * PORE_ROW * poreTexel : 0,
    scatter: vec2(SCATTER[species.pores][0], SCATTER[species.pores][1]),
    flames: ringPorous ? 0.9 * species.rayContrast : 0,
    rays: species.rayContrast,
    rayTile: vec2(species.rayWidth, species.rayHeight).div(RAY_TEXELS).mul(FIELD_SIZE),
    fibres: 0.5 + 0.15 * depth + 0.3 * soak + 1.7 * weathering,
    curl: species.curl * (0.3 + 0.35 * depth),
    roughness: finish.roughness,
    openness: 1 - finish.film,
    ridges: (softwood ? 0.00005 : 0.00003) * (1 - finish.film) + 0.00035 * weathering,
    endDarkening: 0.2 + 0.4 * depth + 0.3 * soak,
    wear: cut === 'log' ? 0 : finish.wear,
    sawMarks: finish.sawMarks,
    checks: Math.max(weathering, cut === 'log' ? 0.8 * (1 - finish.film) : 0),
    lustre: species.lustre * (0.12 + 0.36 * depth) * (1 - weathering),
  };
}

export function sawingOf({ cut, seed, species, log, metresPerUnit }: WoodRecipe): Sawing {
  // Any double becomes a whole number that a 32-bit float holds exactly.
  const [low, high] = new Uint32Array(Float64Array.of(seed + 0).buffer);
  return {
    ringAngle: RING_ANGLES[cut],
    whole: Number(cut === 'log'),
    endOn: Number(cut === 'end'),
    pinned: Number(!!log),
    sapwood: species.sapwoodWidth,
    metresPerUnit,
    seed: (low + high) % 16_777_213,
  };
}

/** What only some wood has: knots, curl, checks, saw marks, scratches and worn edges. Each costs nothing where it is absent. */
import {
  abs,
  atan2,
  cos,
  cross,
  dot,
  exp2,
  floor,
  length,
  max,
  min,
  mix,
  normalize,
  saturate,
  sin,
  smoothstep,
} from '../gpu.ts';
import { vec2, vec3, vec4, type Texture2D, type Vec2, type Vec3 } from '../gpu.ts';
import { hashCell } from '../random.ts';
import type { Grain } from './growth.ts';
import { FIELD_SIZE, readWoodField, type Timber, type WoodCut, type WoodPatch } from './timber.ts';
import type { Figure } from './tissue.ts';

/** Metres from an edge to which hands and knocks take the finish off. */
const WORN_WIDTH = 0.003;
const SCRATCH_CELL = 0.03;
const SCRATCH_WIDTH = 0.0005;
/** Metres that the field covers inside a knot. */
const KNOT_TILE = 0.03;

/** A branch in cross-section, with its own rings, cells and drying splits, in a halo of resin. */
export function withKnot(cut: WoodCut, grain: Grain, figure: Figure, timber: Timber, field: Texture2D): WoodCut {
  if (grain.knotDistance > 6) return cut;
  const pixel = max(figure.span.x, figure.span.z);
  const blur = pixel / grain.knotRadius + 0.01;
  const cellsAt = grain.knotOffset.add(vec2(0.1, 0.04).mul(figure.radius * (1 - figure.flatSawn)));
  const cells = readWoodField(field, cellsAt.div(KNOT_TILE), vec2(pixel / KNOT_TILE));
  const angle = atan2(grain.knotOffset.y, grain.knotOffset.x + 1e-9);
  const wobble = dot(
    sin(
      vec3(2, 3, 7)
        .mul(angle)
        .add(40 * figure.tone),
    ),
    vec3(0.06, 0.04, 0.012),
  );
  const distance = grain.knotDistance * (1 + wobble) + 0.07 * (cells.w - 0.5);

  const inside = saturate((1 - distance) / (blur + 0.04) + 0.5);
  const halo = saturate(1.3 - 0.33 * distance + 0.8 * figure.strand * (1 - inside)) * saturate(6 - grain.knotDistance);
  const rim = (saturate(1 - abs(distance - 0.98) / (0.07 + blur)) * 0.08) / (0.07 + blur);
  const pith = saturate(1 - distance / (0.12 + blur));
  const years = 0.5 + 0.5 * sin(52 * distance + 3 * sin(11 * distance));
  const late = mix(0.31, years * years * years, saturate(1.8 - 16 * blur));
  const offSplit = abs(sin(1.5 * angle + 9 * figure.tone + 0.5 * cells.w)) * distance;
  const splitWidth = 0.06 * saturate(0.8 - distance);
  const split = (saturate(1 - offSplit / (splitWidth + blur)) * splitWidth) / (splitWidth + blur);
  const resin = (0.42 + 3 * wobble) * inside + 0.33 * halo * halo + (0.6 + 4 * wobble) * rim + 0.6 * pith + 1.5 * split;
  const branch = mix(timber.early, timber.late, 0.45 + 0.55 * late).mul(
    0.6 + 0.9 * cells.w - 0.3 * cells.y - 0.3 * late,
  );
  return {
    ...cut,
    albedo: mix(cut.albedo, branch, inside).mul(mix(vec3(1), timber.knotTint, min(resin, 1.2))),
    roughness: mix(cut.roughness, timber.roughness + 0.2 * cells.w * timber.openness, inside),
    slope: cut.slope.mul(1 - inside),
    lustre: cut.lustre * (1 - inside),
  };
}

/** Fibres that ripple. Waves of nearly one length beat against each other, so the stripes fork and die out. */
export function withCurl(cut: WoodCut, position: Vec3, figure: Figure, timber: Timber): WoodCut {
  if (timber.curl <= 0) return cut;
  const shift = vec4(31, -52, 77, -12)
    .mul(position.x)
    .add(vec4(-60, 24, 38, 85).mul(position.y));
  const waves = sin(
    vec4(310, 437, 523, 689)
      .mul(position.z + 0.006 * figure.flute + 0.003 * figure.strand)
      .add(shift),
  );
  const shown = saturate(1.3 - 330 * figure.span.z) * (1 - figure.facing.z * figure.facing.z);
  const curl = dot(waves, vec4(0.35, 0.5, 0.4, 0.25)) * timber.curl * shown;
  const albedo = cut.albedo.mul(exp2(vec3(0.36, 0.46, 0.6).mul(curl)));
  return { ...cut, albedo, fibre: cut.fibre.add(figure.facing.mul(0.5 * curl)) };
}

/** Wood splits along its rays as it dries. */
export function withChecks(
  cut: WoodCut,
  z: number,
  grain: Grain,
  figure: Figure,
  timber: Timber,
  field: Texture2D,
): WoodCut {
  if (timber.checks <= 0) return cut;
  const tiles = floor(12 * figure.logRadius + 1);
  const at = vec2(grain.turn * tiles + 0.002 * (figure.strand + figure.streak), 0.2 * z + 0.5 * figure.radius);
  const span = vec2(figure.spanTurns * tiles, 0.2 * figure.span.z + 0.5 * figure.span.y);
  const ray = readWoodField(field, at, span.mul(0.7)).z;
  const split = mix(smoothstep(0.55, 0.85, ray), 0.75 * ray, saturate(0.5 * FIELD_SIZE * span.x - 0.4));
  // A quartered face runs along the splits, and shows none.
  const crossed = saturate(3 * (figure.flatSawn + abs(figure.facing.z)) - 0.7);
  const check = split * crossed * timber.checks * saturate(0.7 + 4 * figure.flute);
  return { ...cut, albedo: cut.albedo.mul(1 - 0.88 * check), roughness: mix(cut.roughness, 1, check) };
}

/** A band saw scores lines across the cut, a tooth's advance apart. */
export function withSawMarks(cut: WoodCut, place: WoodPatch, figure: Figure, timber: Timber): WoodCut {
  if (timber.sawMarks <= 0) return cut;
  const feed = figure.crossCut ? vec3(1, 0, 0) : vec3(0.03, 0.03, 1);
  const fed = dot(place.position, feed);
  const angle = 1450 * fed + 2.4 * sin(283 * fed) + 1.7 * sin(461 * fed) + 2 * figure.flute + 2 * figure.strand;
  const span = length(vec2(dot(place.stepX, feed), dot(place.stepY, feed)));
  const depth =
    timber.sawMarks * saturate(1.3 - 800 * span) * saturate(0.6 + 0.4 * sin(53 * fed) * sin(171 * fed) + figure.flute);
  return {
    ...cut,
    albedo: cut.albedo.mul(1 + 0.07 * depth * sin(angle)),
    slope: cut.slope.add(feed.mul(0.2 * depth * cos(angle))),
  };
}

export function withWear(cut: WoodCut, place: WoodPatch, figure: Figure, timber: Timber): WoodCut {
  const pixel = max(figure.span.x, figure.span.z);
  const edge = place.edge + 0.004 * (figure.flute + figure.strand + figure.streak);
  const near = saturate(1.2 - edge / (WORN_WIDTH + 0.5 * pixel)) * timber.wear;
  if (near <= 0) return cut;
  const patches =
    0.35 +
    2 * figure.flute +
    2.5 * figure.strand +
    0.45 * sin(dot(place.position, vec3(41, 29, 23)) + 2 * sin(67 * place.position.z));
  const worn = (near * saturate(patches) * WORN_WIDTH) / (WORN_WIDTH + 0.25 * pixel);
  return {
    ...cut,
    albedo: cut.albedo.mul(mix(vec3(1), timber.bareTint, worn)),
    roughness: mix(cut.roughness, max(cut.roughness, 0.62), worn),
    lustre: cut.lustre * (1 - worn),
  };
}

/** A few short scratches in each cell of the surface, all one way, and no two cells alike. They are the field's rays. */
export function withScratches(
  cut: WoodCut,
  place: WoodPatch,
  figure: Figure,
  timber: Timber,
  field: Texture2D,
): WoodCut {
  const pixel = max(figure.span.x, figure.span.z);
  const shown = saturate(1.5 - pixel / SCRATCH_WIDTH) * timber.wear;
  if (shown <= 0) return cut;
  const cell = place.position.div(SCRATCH_CELL);
  const random = hashCell(floor(cell));
  // Crossed twice, since which way `facing` points depends on the screen or the map.
  const across = normalize(cross(figure.facing, cross(figure.facing, random.sub(0.5))).add(1e-6));
  const along = abs(dot(cell.sub(floor(cell)).add(4), cross(across, figure.facing)));
  const at = vec2(dot(cell, across), 0.12 * along)
    .mul(0.3)
    .add(random.xy);
  const texel = readWoodField(field, at, vec2((0.3 * pixel) / SCRATCH_CELL));
  const scratch = saturate(3 * texel.z - 1.2) * saturate(3 * shown) * saturate(14 * figure.flute + 8 * random.z - 6.2);
  return {
    ...cut,
    albedo: cut.albedo.mul(mix(vec3(1), timber.bareTint, scratch)),
    roughness: mix(cut.roughness, 0.7, scratch),
    slope: cut.slope.add(across.mul(0.12 * scratch)),
  };
}

/** Metres to the nearest edge of a face, from coordinates that run −1 to 1 over it and their steps. */
export function edgeDistance(face: Vec2, faceStepX: Vec2, faceStepY: Vec2, stepX: Vec3, stepY: Vec3): number {
  const first = stepY.mul(faceStepX.x).sub(stepX.mul(faceStepY.x));
  const second = stepY.mul(faceStepX.y).sub(stepX.mul(faceStepY.y));
  const rate = max(vec2(length(first), length(second)).div(max(length(cross(stepX, stepY)), 1e-18)), vec2(0.01));
  const distance = vec2(1).sub(abs(face)).div(rate);
  return max(min(distance.x, distance.y), 0);
}

/** What a patch of a cut face passes through: rings, fibres, rays and pores, each filtered by its own footprint. */
import { PI } from '../brdf/brdf.ts';
import { abs, cross, dot, floor, fract, inverseSqrt, length, max, min, mix, normalize } from '../gpu.ts';
import { saturate, sin, smoothstep, vec2, vec3, type Texture2D, type Vec2, type Vec3 } from '../gpu.ts';
import { unpackLog } from './board.ts';
import { ageAt, ringAt, type Grain } from './growth.ts';
import { FIELD_SIZE, PORE_ROW, readWoodField, type Timber, type WoodPatch } from './timber.ts';

/** Vessels never run quite true to a cut, which turns them from lines into dashes: metres aside for each metre up. */
const VESSEL_LEAN = vec2(0.022, 0.031);
/** Metres across the grain that the field covers where it draws fibres, which are 20 times as long. */
const STRAND_TILE = 0.034;
const STRAND_STRETCH = 0.05;
/** The field's mean green, plus 0.4 of its mean red. */
export const MEAN_FIBRE = 0.268;
/** A board lies about three quarters of the way out, so its girth is this many times the log's radius. */
const GIRTH = 4.7;

/** How a patch lies in the trunk, and the slow variations there. Noises have a mean of zero. */
export interface Figure {
  /** The face's unit normal, and its part away from the pith: 1 where it is flat-sawn. */
  facing: Vec3;
  flatSawn: number;
  crossCut: boolean;
  /** The pixel's size in metres round the trunk, across the rings and along the grain, and in turns. */
  span: Vec3;
  spanTurns: number;
  logRadius: number;
  /** 0 to 1, for each board. */
  tone: number;
  /** Metres from the pith, on which the rings lie. */
  radius: number;
  /** Flutes and ripples of the trunk. */
  flute: number;
  /** Runs of paler and darker years. */
  streak: number;
  /** Bundles of fibres, and single ones. */
  strand: number;
  fibre: number;
}

export function figureAt(place: WoodPatch, grain: Grain, timber: Timber, field: Texture2D): Figure {
  const z = place.position.z;
  const tree = unpackLog(place.log);
  const around = vec2(-grain.outward.y, grain.outward.x);
  const area = cross(place.stepX, place.stepY);
  const facing = area.mul(inverseSqrt(max(dot(area, area), 1e-36)));
  const flatSawn = abs(dot(facing.xy, grain.outward));
  const crossCut = facing.z * facing.z > 0.35;

  const spanArc = length(vec2(dot(place.stepX.xy, around), dot(place.stepY.xy, around)));
  const spanOut = length(vec2(dot(place.stepX.xy, grain.outward), dot(place.stepY.xy, grain.outward)));
  const spanZ = length(vec2(place.stepX.z, place.stepY.z));
  // Rings wander, so even a face that follows them crosses some.
  const spanRings = spanOut + 0.03 * spanArc + 0.012 * spanZ + grain.knotSlope * max(spanArc, spanZ);
  const spanTurns = spanArc / (2 * PI * max(grain.radius, 0.002));

  const fluteTiles = floor(9 * tree.x + 1.5);
  const fluteAt = vec2(grain.turn * fluteTiles, 0.42 * z + 0.5 * grain.radius);
  const fluteSpan = vec2(max(spanTurns * fluteTiles, 9 / FIELD_SIZE), 0.42 * spanZ + 0.5 * spanOut);
  const flute = readWoodField(field, fluteAt, fluteSpan).w - 0.5;
  const radius = grain.radius + timber.waviness * flute * min(grain.radius * 12, 1);

  const streakAt = vec2(2.6 * radius + tree.y, 0.075 * z + dot(grain.outward, vec2(0.035, 0.02)));
  const streak = readWoodField(field, streakAt, vec2(2.6 * spanRings, 0.075 * spanZ + 0.25 * spanTurns)).w - 0.5;

  // Drawn out along the grain, whichever way the face cuts the rings.
  const byArc = crossCut || flatSawn > abs(dot(facing.xy, around));
  const strandAt = vec2(byArc ? GIRTH * tree.x * grain.turn : radius, crossCut ? radius : STRAND_STRETCH * z);
  const strandSpan = vec2(
    byArc ? GIRTH * tree.x * spanTurns : spanRings,
    crossCut ? spanRings : STRAND_STRETCH * spanZ,
  );
  const strands = readWoodField(field, strandAt.div(STRAND_TILE), strandSpan.mul(0.9 / STRAND_TILE));
  return {
    facing,
    flatSawn,
    crossCut,
    span: vec3(spanArc, spanRings, spanZ),
    spanTurns,
    logRadius: tree.x,
    tone: tree.y,
    radius,
    flute,
    streak,
    strand: strands.w - 0.5,
    fibre: strands.y + 0.4 * strands.x - MEAN_FIBRE,
  };
}

/** The share of the pixel that each kind of cell takes. */
export interface Tissue {
  late: number;
  /** How dense this year's latewood is, about 1. */
  vigour: number;
  /** The band of large spring pores. */
  band: number;
  pore: number;
  ray: number;
  /** The finest variations, with a mean of zero. */
  cells: number;
  /** The gradient of the surface's height across the grain. */
  slope: Vec2;
}

/** Rays are ribbons from pith to bark: spindles on a flat-sawn face, flakes on a quartered one, lines on the end. */
function raysAt(z: number, grain: Grain, figure: Figure, timber: Timber, field: Texture2D): Vec2 {
  const tiles = floor((GIRTH * figure.logRadius) / timber.rayTile.x + 1);
  const split = figure.crossCut ? 0 : saturate(1.5 - 3 * figure.flatSawn);
  const weave = 0.002 * sin(170 * figure.radius + 40 * z + 12 * figure.flute) + 0.001 * figure.streak;
  const height = z + 0.2 * figure.radius + 0.006 * figure.streak + 0.03 * figure.flute;
  const at = vec2(
    grain.turn * tiles + weave + (figure.crossCut ? 0.003 : 0.0009 * split) * figure.strand,
    height / timber.rayTile.y,
  );
  const span = vec2(
    figure.spanTurns * tiles + 1.2 * figure.span.y,
    (figure.span.z + 0.2 * figure.span.y) / timber.rayTile.y,
  );
  const texel = readWoodField(field, at, span.mul(0.7));
  // A flake is a few texels seen almost edge on, and would blur.
  const magnified = saturate(1.5 - 0.6 * FIELD_SIZE * max(span.x, span.y)) * (0.3 + 0.7 * split);
  const ray = mix(texel.z, smoothstep(0.3, 0.55, texel.z), magnified);
  return vec2(ray * timber.rays, (texel.w - 0.5) * (0.25 + 0.5 * figure.flatSawn));
}

export function tissueAt(z: number, grain: Grain, figure: Figure, timber: Timber, field: Texture2D): Tissue {
  const rays = raysAt(z, grain, figure, timber, field);
  const feathered = figure.radius + 0.00022 * figure.strand + 0.00009 * figure.fibre;
  const age = ageAt(feathered, timber.ringWidth, timber.unevenness);
  const year = floor(age.x);
  const phase = age.x - year;
  const bandEnd = min(timber.poreBand * age.y, 0.7);
  const ring = ringAt(phase, figure.span.y * age.y, timber.lateRamp, vec2(0.7 * bandEnd, 1.25 * bandEnd + 1e-4));

  // Each year lays down its own cells, starting with a row of large pores.
  const perMetre = 1 / (timber.poreTexel * FIELD_SIZE);
  const inYear = vec2(2 * PI * grain.turn * (year + 1) * timber.ringWidth, phase / age.y);
  const yearStart = fract(vec2(0.618, (23 * PORE_ROW) / FIELD_SIZE).mul(year));
  const at = inYear
    .add(VESSEL_LEAN.mul(figure.crossCut ? 0 : z))
    .mul(perMetre)
    .add(yearStart);
  const spans = figure.span.xy.add(VESSEL_LEAN.mul(figure.span.z));
  const reach = max(max(spans.x, spans.y), timber.poreTexel) * perMetre;
  const cells = readWoodField(field, at, vec2(0.7 * reach));

  const flame = saturate(0.5 + 5 * figure.strand) * timber.flames * ring.late;
  const scatter = mix(timber.scatter.x, timber.scatter.y, mix(0.5, phase, ring.resolved)) + flame;
  // A mip averages over a square, though a long face cuts only a line through the cells. This gives back their dashes.
  const dashes = max(
    1 + (figure.crossCut ? 0 : 2 * figure.fibre + figure.strand) * saturate(0.07 * FIELD_SIZE * reach - 0.25),
    0,
  );
  const shares = vec2(1.25 * ring.band, scatter * (1 - ring.band)).mul(dashes * (1 - rays.x));
  let pore = dot(cells.xy, shares);
  let slope = grain.outward.mul(timber.ridges * ring.lateSlope * age.y);

  const closeness = saturate(2 - (reach * FIELD_SIZE) / 12);
  if (closeness > 0) {
    const around = vec2(-grain.outward.y, grain.outward.x);
    const sideways = normalize(vec2(figure.facing.y, -figure.facing.x).add(around.mul(0.02)));
    const step = vec2(dot(sideways, around), dot(sideways, grain.outward)).mul(reach);
    const change = readWoodField(field, at.add(step), vec2(0.7 * reach)).sub(cells);
    const rise = 2.5 * timber.fibres * change.w - 2.2 * dot(change.xy, shares);
    slope = slope.add(sideways.mul((closeness * timber.openness * rise) / (reach * FIELD_SIZE)));
    // A vessel is a stack of short cells, whose end walls catch the light.
    const walls =
      sin(z / (4 * timber.poreTexel) + 30 * cells.w) * saturate(1.2 - figure.span.z / (9 * timber.poreTexel));
    pore *= 1 + (figure.crossCut ? 0 : closeness * (0.08 * walls + 0.5 * rays.y));
  }
  return {
    late: ring.late,
    vigour: 0.88 + 0.7 * figure.streak + 0.6 * figure.strand + 0.4 * ring.resolved * (fract(7 * yearStart.x) - 0.5),
    band: ring.band,
    pore: saturate(pore),
    ray: rays.x,
    cells: 0.7 * (cells.w - 0.5) + 0.9 * rays.y,
    slope,
  };
}

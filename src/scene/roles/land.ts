/** Finds the ground, the water and the sky, which are known by how they lie among everything else. */
import { guessMetresPerUnit } from '../../core/units.ts';
import { isSoundAs } from './repairs.ts';
import type { MeasuredMaterial } from './materials.ts';
import type { PartMeasure } from './measure.ts';
import type { Verdict } from './role.ts';
import { HEADROOM_METRES, LEAST_ROLLING_RELIEF, LEAST_ROLLING_TRIANGLES } from './scale.ts';
import * as is from './traits.ts';

/** A sheet this wide is ground even when it is bare. A narrower one must bear something. */
const LEAST_FIELD_METRES = 20;
/** Wider than a table, a rug or a bed. */
const LEAST_PLOT_METRES = 3;
/** A bare sheet that is not plainly earth is ground only if it has this share of the widest floor's width. */
const LEAST_BASE_SHARE = 0.25;
/** The mean upward part of the normal, for slopes of 45°. */
const LEAST_LEVEL = 0.7;
/** A terrain faces one way, and is at most half as high as it is wide. */
const [LEAST_TERRAIN_PLANAR, MOST_TERRAIN_RELIEF] = [0.65, 1 / 2];
/** A slab has a top and a bottom, and is thin. */
const [LEAST_SLAB_BOXY, MOST_SLAB_RELIEF] = [0.9, 1 / 10];
/** Waves are lower than this share of the water's width. Ripples are in its roughness. */
const [MOST_WATER_RELIEF, MOST_WATER_ROUGHNESS] = [1 / 20, 0.15];
/** A decal that fades at its rim lies this flat. A fern's fronds do not. */
const LEAST_DECAL_LEVEL = 0.95;
/** In a thing's own heights: how far its foot may be sunk in what it stands on, or float above it. */
const FOOTING = 0.15;
/** A shell is the sky from this width: an unlit one needs less. It is at least a third as high. */
const [LEAST_UNLIT_SKY_METRES, LEAST_LIT_SKY_METRES, LEAST_SKY_RELIEF] = [40, 400, 1 / 3];
/** Each sheet is compared with this many floors and standing things at most, which keeps the time linear. */
const MOST_WITNESSES = 48;

const widthOf = ({ footprint: f }: MeasuredMaterial): number => Math.max(f[2] - f[0], f[3] - f[1]);

function spreadOut<Item>(items: readonly Item[]): Item[] {
  const stride = Math.ceil(items.length / MOST_WITNESSES);
  return items.filter((_, i) => i % stride === 0);
}

function isLevel(m: PartMeasure): boolean {
  if (is.isCutOut(m) && !(m.part.look.alphaMode === 'blend' && m.level > LEAST_DECAL_LEVEL)) return false;
  const terrain = m.planar > LEAST_TERRAIN_PLANAR && m.height < MOST_TERRAIN_RELIEF * m.width;
  return m.level > LEAST_LEVEL && (terrain || (m.boxy > LEAST_SLAB_BOXY && m.height < MOST_SLAB_RELIEF * m.width));
}

const isRolling = (m: PartMeasure): boolean =>
  m.planar > LEAST_TERRAIN_PLANAR &&
  m.triangles >= LEAST_ROLLING_TRIANGLES &&
  m.height > LEAST_ROLLING_RELIEF * m.width;

const isEarthy = (m: PartMeasure): boolean => is.isMostlyGreen(m) || (is.isMostlyBrown(m) && is.isDark(m));

function isWater(m: PartMeasure): boolean {
  const { look } = m.part;
  if (!(m.height < MOST_WATER_RELIEF * m.width)) return false;
  if (m.named) return m.named === 'water';
  return is.isClear(m) || (look.roughness < MOST_WATER_ROUGHNESS && !(is.isMetallic(look) && is.isGrey(m)));
}

/** How many of `things` stand on a sheet, counting their instances. */
function borneBy(sheet: MeasuredMaterial, things: readonly PartMeasure[]): number {
  const { footprint: f, bottom, top } = sheet;
  const width = widthOf(sheet);
  let count = 0;
  for (const m of things) {
    const room = FOOTING * m.height;
    if (!(room > 0 && m.low[1] > bottom - room && m.low[1] < top + room && m.width < width)) continue;
    const x = is.centreOf(m, 0);
    const z = is.centreOf(m, 2);
    if (x >= f[0] && z >= f[1] && x <= f[2] && z <= f[3]) count += m.instances;
  }
  return count;
}

function coversMostOf({ footprint: a }: MeasuredMaterial, { footprint: b }: MeasuredMaterial): boolean {
  const across = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const along = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return across > 0 && across * along > is.MOST * (b[2] - b[0]) * (b[3] - b[1]);
}

export class Land {
  readonly #metre: number;
  readonly #top: number;
  /** Of the floors. */
  readonly #widest: number;
  readonly #plants: PartMeasure[];
  readonly #things: PartMeasure[];
  readonly #floors: { floor: MeasuredMaterial; plants: number }[];

  /** `plants` are the parts already known to be plants. */
  constructor(materials: readonly MeasuredMaterial[], plants: readonly PartMeasure[]) {
    // Trees merged over a hillside are as tall as the hill, but far wider.
    const upright = plants.filter((m) => m.height > MOST_TERRAIN_RELIEF * m.width);
    this.#metre = 1 / guessMetresPerUnit(upright.reduce((tallest, m) => Math.max(tallest, m.height), 0));
    this.#top = materials.reduce((top, material) => Math.max(top, material.top), -Infinity);
    this.#plants = spreadOut(plants);
    this.#things = spreadOut(materials.map(({ largest }) => largest[0]));
    this.#floors = materials
      .filter(({ largest: [m] }) => isLevel(m) && !isWater(m))
      .sort((a, b) => widthOf(b) - widthOf(a))
      .slice(0, MOST_WITNESSES)
      .map((floor) => ({ floor, plants: borneBy(floor, this.#plants) }));
    this.#widest = this.#floors.length ? widthOf(this.#floors[0].floor) : 0;
  }

  /** Nothing for what is not ground, water, sky or a deck above the ground. */
  judge(material: MeasuredMaterial): Verdict | undefined {
    const [m] = material.largest;
    if (this.#isSky(m)) return ['sky', 'a shell around the scene'];
    const metres = widthOf(material) / this.#metre;
    if (!isLevel(m) || metres <= LEAST_PLOT_METRES) return undefined;
    // Tiles that are strewn far apart are not one sheet.
    const strewn = m.width / this.#metre <= LEAST_PLOT_METRES;
    const [left, back, right, front] = material.footprint;
    if (strewn && material.copies * m.width ** 2 < is.MOST * (right - left) * (front - back)) return undefined;
    if (isWater(m)) return ['water', 'a level, smooth sheet'];
    const plants = borneBy(material, this.#plants);
    if (this.#isRaised(material, plants))
      return m.named === 'ground' || m.named === 'leaf' ? ['other', 'a deck with room to walk under it'] : undefined;
    if (!this.#mayBeSoil(m, plants)) return undefined;
    if (!plants && !this.#isBase(material)) return undefined;
    const bears = plants || borneBy(material, this.#things);
    return (metres > LEAST_FIELD_METRES && m.named !== 'other') || (bears && !is.isCutOut(m))
      ? ['ground', 'a wide sheet under the scene']
      : undefined;
  }

  #isSky(m: PartMeasure): boolean {
    const { unlit } = m.part.look;
    const wide = m.width > this.#metre * (unlit || m.named === 'sky' ? LEAST_UNLIT_SKY_METRES : LEAST_LIT_SKY_METRES);
    const shell = m.height > LEAST_SKY_RELIEF * m.width && m.planar < LEAST_TERRAIN_PLANAR && !is.isCutOut(m);
    // A lit box is a building, and a lit thing in many pieces is a model in small units.
    const bare = unlit || m.named === 'sky' || (!m.named && is.isRound(m) && m.pieces === 1);
    return wide && shell && bare && !is.isSparse(m) && !is.isMostlyGreen(m) && m.high[1] >= this.#top;
  }

  /** A floor that bears fewer plants than the sheet above it is a backdrop, such as a sea bed. */
  #isRaised(sheet: MeasuredMaterial, borne: number): boolean {
    const rolling = isRolling(sheet.largest[0]);
    return this.#floors.some(
      ({ floor, plants }) =>
        sheet.bottom - (rolling ? floor.top : floor.bottom) > HEADROOM_METRES * this.#metre &&
        coversMostOf(floor, sheet) &&
        (rolling ? plants > borne : plants >= borne),
    );
  }

  /** In small units a table top or a keyboard is as wide as a field, but most of the scene lies under it or beyond it. */
  #isBase(sheet: MeasuredMaterial): boolean {
    const [m] = sheet.largest;
    if (m.named === 'ground' || m.named === 'leaf' || (isRolling(m) && isEarthy(m))) return true;
    const under = this.#things.filter(
      ({ low, width, height }) => low[1] < sheet.bottom - FOOTING * height && width > LEAST_BASE_SHARE * widthOf(sheet),
    );
    return widthOf(sheet) > LEAST_BASE_SHARE * this.#widest && under.length <= borneBy(sheet, this.#things);
  }

  #mayBeSoil(m: PartMeasure, plants: number): boolean {
    if (is.isClear(m) || m.named === 'water') return false;
    if (m.named === 'metal' || m.named === 'wood' || m.named === 'glass' || m.named === 'sky')
      return plants > 0 && (isRolling(m) || is.isMostlyGreen(m));
    if (isSoundAs('ground', m)) return true;
    const votes = +isEarthy(m) + +isRolling(m) + +(plants > 0) + +(m.named === 'ground' || m.named === 'leaf');
    return votes > +is.isPolishedMetal(m.part.look) + +!plants;
  }
}

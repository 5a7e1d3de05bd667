/** Gathers a scene's parts by material, in one pass. */
import type { Look } from '../../core/part.ts';
import type { PartMeasure } from './measure.ts';

/** Parts that are compared with their neighbours, over all materials. It bounds the time in a scene of any size. */
const MOST_COMPARED = 2048;
/** A material's largest parts say all that the rest would. */
const MOST_A_MATERIAL = 32;
/** A part with less than this share of the largest one's area is a detail, as a fruit's stalk is to a table. */
const LEAST_PART_SHARE = 0.02;

export interface MeasuredMaterial {
  look: Look;
  /** Its largest parts, largest first. The first speaks for the material. */
  largest: PartMeasure[];
  /** Instances of all its parts. */
  copies: number;
  /** Least X and Z, then greatest, over all its parts. */
  footprint: number[];
  /** The lowest and highest point of its parts' first instances. */
  bottom: number;
  top: number;
}

function keepLargest(largest: PartMeasure[], m: PartMeasure, most: number): void {
  let at = largest.length;
  while (at && largest[at - 1].area < m.area) at--;
  if (at >= most) return;
  largest.splice(at, 0, m);
  if (largest.length > most) largest.pop();
}

export function groupByMaterial(measures: readonly PartMeasure[]): MeasuredMaterial[] {
  const materials = new Map<Look, MeasuredMaterial>();
  let most = MOST_A_MATERIAL;
  for (let i = 0; i < measures.length; i++) {
    const m = measures[i];
    const { look } = m.part;
    let own = materials.get(look);
    if (!own) {
      own = { look, largest: [], copies: 0, footprint: m.footprint.slice(), bottom: Infinity, top: -Infinity };
      materials.set(look, own);
      most = Math.min(MOST_A_MATERIAL, Math.ceil(MOST_COMPARED / materials.size));
    }
    keepLargest(own.largest, m, most);
    own.copies += m.instances;
    const { footprint } = own;
    if (m.low[1] < own.bottom) own.bottom = m.low[1];
    if (m.high[1] > own.top) own.top = m.high[1];
    for (let side = 0; side < 2; side++) {
      if (m.footprint[side] < footprint[side]) footprint[side] = m.footprint[side];
      if (m.footprint[side + 2] > footprint[side + 2]) footprint[side + 2] = m.footprint[side + 2];
    }
  }
  for (const own of materials.values()) {
    const least = LEAST_PART_SHARE * own.largest[0].area;
    own.largest = own.largest.filter(({ area }, i) => i < most && area >= least);
  }
  return [...materials.values()];
}

/** What each material touches. A plant has a few materials, where a car, a machine or a street has dozens. */
import type { Look } from '../../core/part.ts';
import type { MeasuredMaterial } from './materials.ts';
import type { PartMeasure } from './measure.ts';
import { Neighbours } from './neighbours.ts';

/** Bark, dead wood, a few greens, blossom and fruit. */
const MOST_MATERIALS_IN_A_PLANT = 7;

export class Company {
  readonly #parts = new Neighbours<PartMeasure>();

  constructor(materials: readonly MeasuredMaterial[]) {
    for (const { largest } of materials) this.#parts.add(largest[0]);
  }

  /** It touches more materials than one plant has. */
  isCrowded(m: PartMeasure): boolean {
    return this.#parts.touching(m).size > MOST_MATERIALS_IN_A_PLANT;
  }

  /** At least a third of the few that it touches are plants: a trunk may be all that is known of a tree. */
  isOnPlant(m: PartMeasure, plants: ReadonlySet<Look>): boolean {
    const others = [...this.#parts.touching(m)];
    const known = others.filter(({ part }) => plants.has(part.look)).length;
    return known > 0 && 3 * known >= others.length && !this.isCrowded(m);
  }
}

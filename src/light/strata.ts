/** What lies in each column, from the top of the ground down: its floors, and the earth or roofs above them. */
import { remember } from '../core/remember.ts';
import { LEAST_ROLLING_RELIEF, LEAST_ROLLING_TRIANGLES } from '../scene/roles/scale.ts';
import type { Instance, World } from './world.ts';

/** Where a column's centre passes through a mesh. */
export interface Face {
  height: number;
  instance: Instance;
  /** The sign of its winding, seen from above. Engines disagree on which sign is up. */
  side: number;
  albedo: number[];
}

/** A mesh with this share of another's width is no cellar or tunnel in it. */
const LEAST_WIDE_SHARE = 0.5;
/** Enough to tell which of two sheets the forest stands on. */
const MOST_PLANTS_ASKED = 256;

export const widthOf = ({ bounds }: Instance): number => Math.max(bounds[3] - bounds[0], bounds[5] - bounds[2]);
export const isAsWide = (instance: Instance, width: number): boolean => widthOf(instance) >= LEAST_WIDE_SHARE * width;

const isRolling = (instance: Instance): boolean =>
  instance.shape.triangles.count >= LEAST_ROLLING_TRIANGLES &&
  instance.bounds[4] - instance.bounds[1] > LEAST_ROLLING_RELIEF * widthOf(instance);

export class Strata {
  /** For each ground mesh that is open, as a terrain is, the `side` that most of it shows. */
  readonly upSides: Map<Instance, number> = new Map();
  readonly #world: World;
  readonly #borne = new Map<Instance, number>();
  #plants?: Instance[];

  constructor(world: World) {
    this.#world = world;
  }

  /** The floor of the lowest room among a column's faces, if it has one. The first face is the top of the ground, and the rest descend. */
  lowestFloor(faces: readonly Face[]): Face | undefined {
    let roof = faces[0];
    for (let i = 1; i < faces.length; i++) {
      const [above, face] = [faces[i - 1], faces[i]];
      if (above.height - face.height < this.#world.headroom || this.#isUnderside(faces, i, roof)) continue;
      const bare = !faces.some(({ instance, side }) => instance === roof.instance && side !== roof.side);
      if (this.#isBackdrop(face.instance, roof.instance, bare)) break;
      roof = face;
    }
    return roof === faces[0] ? undefined : roof;
  }

  /** Whether a face closes a body of ground from below, as a slab's bottom or a tunnel's ceiling does. */
  #isUnderside(faces: readonly Face[], at: number, roof: Face): boolean {
    const { instance, side } = faces[at];
    if (instance.medium !== 'ground' || this.upSides.get(instance) === side) return false;
    const last = faces.findLast((face, i) => i < at && face.instance === instance);
    const opening = faces.find(
      (face) => face.instance === instance && face.height === last?.height && face.side !== side,
    );
    if (!opening) return false;
    const stacked = faces.some((face) => face.side === side && face.height === opening.height);
    if (stacked && !this.upSides.get(instance)) return true;
    // A small closed box under other ground is a cellar, and a wide one the ground's own body.
    return instance === roof.instance ? opening.height === roof.height : isAsWide(instance, widthOf(roof.instance));
  }

  /** A sea bed, a safety net or a coarser copy of the terrain lies under the land, and nobody walks there. */
  #isBackdrop(lower: Instance, upper: Instance, bare: boolean): boolean {
    if (lower === upper) return false;
    const land = bare && isRolling(upper);
    if (land && lower.medium === 'ground' && isRolling(lower) && lower.bounds[4] > upper.bounds[1]) return true;
    if (!isAsWide(lower, widthOf(upper))) return false;
    if (land && lower.bounds[4] > upper.bounds[1] - this.#world.headroom) return true;
    const lead = this.#plantsOn(lower) - this.#plantsOn(upper);
    return land || lower.medium !== 'ground' ? lead <= 0 : lead < 0;
  }

  #plantsOn(sheet: Instance): number {
    const { standing, headroom } = this.#world;
    if (!this.#plants) {
      const all = standing.filter(({ medium }) => medium !== 'solid');
      const stride = Math.ceil(all.length / MOST_PLANTS_ASKED);
      this.#plants = all.filter((_, i) => i % stride === 0);
    }
    const [left, bottom, back, right, top, front] = sheet.bounds;
    const standsOn = ({ bounds: b }: Instance): boolean =>
      b[3] > left &&
      b[0] < right &&
      b[5] > back &&
      b[2] < front &&
      b[1] > bottom - headroom &&
      b[1] < top + headroom / 2;
    return remember(this.#borne, sheet, () => this.#plants!.filter(standsOn).length);
  }
}

/** Decides which meshes block light. */
import type { Medium, Occluder } from '../../light/scene.ts';
import { scaleOf } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Placement } from '../../scene/placements.ts';
import { selects } from '../../scene/selector.ts';
import { mergePlacements, type SurveyedMaterial } from '../../scene/survey.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Look, Point } from '../../core/part.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { withTransmission } from './leaf.ts';
import type { LightForestOptions } from './options.ts';
import type { MaterialPlan } from './plan.ts';

export const MEDIA: Partial<Record<Role, Medium>> = {
  leaf: 'foliage',
  plant: 'foliage',
  bark: 'timber',
  ground: 'ground',
};
export const SEE_THROUGH: readonly Role[] = ['sky', 'water', 'glass'];
export const PLAYER = /player|avatar|character|hero\b/i;
/** A thing no larger than a person, with the camera in it or beside it, is taken for the player. */
const PERSON_RADIUS_METRES = 1.5;

const isPlant = (role: Role): boolean => role === 'leaf' || role === 'bark' || role === 'plant';
const spotOf = ({ transforms }: Placement): string => transforms.subarray(12, 15).join();

function isAtEye({ geometry, transforms }: Placement, eye: Point, metresPerUnit: number): boolean {
  const radius = boundsOf(geometry).radius * Math.max(...scaleOf(transforms)) * metresPerUnit;
  const distance = Math.hypot(transforms[12] - eye[0], transforms[14] - eye[2]) * metresPerUnit;
  return transforms.length === 16 && radius < PERSON_RADIUS_METRES && distance < PERSON_RADIUS_METRES;
}

export class OccluderPicker {
  /** Why a material's meshes, or the first of them that does not, do not occlude. */
  readonly reasons: WeakMap<object, string> = new WeakMap();
  readonly #options: LightForestOptions;
  readonly #looks = new WeakMap<Look, Look>();
  readonly #players = new WeakMap<object, boolean>();

  constructor(options: LightForestOptions) {
    this.#options = options;
  }

  pick(plans: ReadonlyMap<SurveyedMaterial, MaterialPlan>, eye?: Point): Occluder[] {
    return [...plans].flatMap(([{ look, material, placements }, plan]) => {
      const shown = new Set(placements.filter(({ visible }) => visible).map(spotOf));
      this.reasons.delete(material);
      const kept = placements.filter((placement) => {
        const reason = this.#exclusion(placement, plan.role, shown, eye);
        if (reason) this.reasons.set(material, `"${placement.name}" ${reason}`);
        return !reason && placement.transforms.length;
      });
      const { leaf, tagged, thin, role } = plan;
      const shaped = leaf && !tagged && thin && role === 'leaf';
      const seen = shaped ? remember(this.#looks, look, () => withTransmission(look, leaf)) : look;
      return mergePlacements(seen, kept).map((part) => ({ ...part, medium: MEDIA[role] ?? 'solid' }));
    });
  }

  #exclusion(placement: Placement, role: Role, shown: ReadonlySet<string>, eye?: Point): string | undefined {
    const { occluders, trees, canopy, metresPerUnit = 1 } = this.#options;
    const { mesh, material } = placement;
    const chosen = occluders === undefined ? undefined : selects(occluders, mesh, material);
    if (chosen === false) return 'is left out by the option "occluders"';
    if (placement.fault) return 'has NaN or infinite values';
    if (chosen) return undefined;
    if (SEE_THROUGH.includes(role)) return `is ${role}`;
    if (placement.decoration) return 'is a background, a template or a lower level of detail';
    // A skinned tree bends where it stands; a skinned thing that also travels is a creature, however green.
    if (isPlant(role) && !(placement.animated && placement.moves)) {
      if (trees || canopy) return 'is stood in for by the option "trees" or "canopy"';
      // A hidden plant has been culled, unless it is another level of one that is shown.
      return !placement.visible && shown.has(spotOf(placement)) ? 'is a hidden level of detail' : undefined;
    }
    if (!placement.wasVisible && role !== 'ground') return 'is hidden';
    if (placement.animated || (placement.moves && role !== 'ground')) return 'moves';
    if (role === 'ground') return undefined;
    const player =
      PLAYER.test(placement.name) ||
      (eye && remember(this.#players, mesh, () => isAtEye(placement, eye, metresPerUnit)));
    return player ? 'is the player' : undefined;
  }
}

export function sameOccluders(before: readonly Occluder[], after: readonly Occluder[]): boolean {
  const same = (a: Occluder, b: Occluder): boolean =>
    a.geometry === b.geometry &&
    a.look === b.look &&
    a.medium === b.medium &&
    a.transforms.length === b.transforms.length &&
    a.transforms.every((value, i) => value === b.transforms[i]);
  return before.length === after.length && before.every((occluder, i) => same(occluder, after[i]));
}

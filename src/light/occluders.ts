/** Decides which of a scene's meshes block light. */
import { radiusOf } from '../core/bounds.ts';
import { hashNumbers } from '../core/maths.ts';
import type { Look } from '../core/part.ts';
import { remember } from '../core/remember.ts';
import type { Work } from '../core/slices.ts';
import { eachItem } from '../core/steps.ts';
import type { SceneContext } from '../scene/context.ts';
import { THIN_LEAF, withTransmission } from '../scene/effects/leaf.ts';
import { eachInstance } from '../scene/living/spots.ts';
import type { SurveyedMaterial } from '../scene/materials.ts';
import { groupByGeometry, mergedPart, type Placement } from '../scene/placements.ts';
import { isPlant, type Role } from '../scene/roles/classify.ts';
import { selects, type Selector } from '../scene/selector.ts';
import type { FieldScene, Medium, Occluder } from './scene.ts';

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
/** A solid that fits in one of the field's finest cells, as a casing or a splinter does, is not worth a solve. */
const SLIGHT_RADIUS_METRES = 0.25;

export interface OccluderOptions extends Pick<FieldScene, 'trees' | 'canopy'> {
  /** All that blocks light, in place of the default choice. */
  occluders?: Selector;
}

export interface Picked {
  occluders: Occluder[];
  /** Hashes, whatever the order of meshes and instances: of all that is worth a solve, and of the rest. */
  weighty: number;
  slight: number;
}

export class OccluderPicker {
  /** Why a material's meshes, or the last of them that does not, do not occlude. */
  readonly reasons: WeakMap<object, string> = new WeakMap();
  readonly #context: SceneContext;
  readonly #options: OccluderOptions;
  readonly #looks = new WeakMap<Look, Look>();
  readonly #players = new WeakMap<Placement, boolean>();
  readonly #ids = new WeakMap<object, number>();
  #nextId = 1;

  constructor(context: SceneContext, options: OccluderOptions) {
    this.#context = context;
    this.#options = options;
  }

  *pick(materials: readonly SurveyedMaterial[]): Work<Picked> {
    const picked: Picked = { occluders: [], weighty: 0, slight: 0 };
    for (const { look, material, placements, role, thin } of materials) {
      const kept: Placement[] = [];
      this.reasons.delete(material);
      if (this.#context.facts.materials.has(material)) this.reasons.set(material, 'it is only for show');
      yield* eachItem(placements, (placement) => {
        const reason = this.#exclusion(placement, role);
        if (reason) this.reasons.set(material, `"${placement.name}" ${reason}`);
        else if (placement.transforms.length) kept.push(placement);
      });
      const shaped = role === 'leaf' && thin && !look.diffuseTransmission;
      const seen = shaped ? remember(this.#looks, look, () => withTransmission(look, THIN_LEAF)) : look;
      for (const group of groupByGeometry(kept).values()) {
        yield;
        const occluder = { ...mergedPart(seen, group), medium: MEDIA[role] ?? 'solid' };
        picked.occluders.push(occluder);
        yield* this.#sign(occluder, picked);
      }
    }
    return picked;
  }

  *#sign({ geometry, look, medium, transforms }: Occluder, picked: Picked): Work {
    const [geometryId, lookId] = [geometry, look].map((it) => remember(this.#ids, it, () => this.#nextId++));
    const kind = hashNumbers(
      Math.imul(geometryId, 7919) + lookId,
      [...medium].map((letter) => letter.charCodeAt(0)),
    );
    const least = medium === 'solid' ? SLIGHT_RADIUS_METRES / this.#context.metresPerUnit : 0;
    yield* eachInstance(transforms, (at) => {
      const hash = hashNumbers(kind, transforms.subarray(at, at + 16));
      // Scrambled, or two instances that moved by opposite steps would leave the sum as it was.
      picked[radiusOf(geometry, transforms, at) < least ? 'slight' : 'weighty'] +=
        Math.imul(hash ^ (hash >>> 13), 0x9e3779b1) >>> 0;
    });
  }

  #exclusion(placement: Placement, role: Role): string | undefined {
    const { occluders, trees, canopy } = this.#options;
    const chosen = occluders === undefined ? undefined : selects(occluders, placement.mesh, placement.material);
    if (chosen === false) return 'is left out by the option "occluders"';
    if (placement.fault) return 'has NaN or infinite values';
    if (chosen) return undefined;
    if (SEE_THROUGH.includes(role)) return `is ${role}`;
    if (placement.decoration) return 'is a background, a template or a lower level of detail';
    if (placement.moves) return 'moves';
    // A hidden plant has been culled, and a skinned one bends where it stands.
    if (isPlant(role)) return trees || canopy ? 'is stood in for by the option "trees" or "canopy"' : undefined;
    if (!placement.wasVisible && role !== 'ground') return 'is hidden';
    if (placement.animated) return 'moves';
    return role !== 'ground' && this.#isPlayer(placement) ? 'is the player' : undefined;
  }

  /** Judged where it came to rest, so that a crate does not become the player when the player walks past it. */
  #isPlayer(placement: Placement): boolean {
    const { name, geometry, transforms } = placement;
    const { viewers, metresPerUnit } = this.#context;
    if (PLAYER.test(name)) return true;
    if (!viewers.all[0].camera || transforms.length !== 16) return false;
    const reach = PERSON_RADIUS_METRES / metresPerUnit;
    return remember(
      this.#players,
      placement,
      () =>
        radiusOf(geometry, transforms, 0) < reach &&
        viewers.all.some(({ eye }) => Math.hypot(transforms[12] - eye[0], transforms[14] - eye[2]) < reach),
    );
  }
}

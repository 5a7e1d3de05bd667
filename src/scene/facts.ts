/** What features declare to their scene's context. This is the only way in which they learn of one another. */
import { Stated } from '../core/stated.ts';
import type { Placement } from './placements.ts';
import type { Classification } from './roles/classify.ts';
import type { Selector } from './selector.ts';

export const GIVEN_ROLES = ['leaf', 'bark', 'ground', 'other'] as const;

/** What the user says that things are. A function may answer `false` for what does not have that role. */
export type RoleSelectors = { [Role in (typeof GIVEN_ROLES)[number]]?: Selector };

/** A mesh that a feature fills or hides itself. Surveys take this, and not what is drawn. */
export interface OwnMesh {
  /** Changes with `placements`. */
  version: number;
  /** The things that it stands for. */
  placements: Placement[];
  /** Whether it is in the sun's maps now, whatever the camera draws. */
  casts?(): boolean;
  /** Changes with the instances that it casts with. */
  castVersion?(): number;
  /** Its vertices stay in place, although its material can move them. */
  still?: boolean;
}

/** A material that a feature has made, so that nothing about it needs guessing. */
export interface OwnMaterial extends Classification {
  /** Its meshes hang on trees, and go wherever wind takes those. */
  hangs?: boolean;
}

/** A light field that every lit material already reads. */
export interface FieldFact {
  settled(): Promise<void>;
}

export class Facts {
  readonly meshes: WeakMap<object, OwnMesh> = new WeakMap();
  readonly materials: WeakMap<object, OwnMaterial> = new WeakMap();
  readonly roles: Stated<{ option: string; selectors: RoleSelectors }> = new Stated();
  readonly metresPerUnit: Stated<number> = new Stated();
  /** Heights, in the scene's units, of plants that are known only from an option. */
  readonly plantHeights: Stated<number> = new Stated();
  /** From 0, still, to 1. */
  readonly wind: Stated<number> = new Stated();
  readonly fields: Stated<FieldFact> = new Stated();
  /** A feature shades the sun in place of the engine's own maps. */
  readonly sunShadows: Stated<{ replacedLight(): object | undefined; dispose(): void }> = new Stated();
}

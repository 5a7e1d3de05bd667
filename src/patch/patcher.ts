import type { Composition } from './composition.ts';

/** Puts patches into one engine's stock materials. */
export interface Patcher<Material extends object = object> {
  /** Why this material cannot be patched, if so. */
  refusal(material: Material): string | undefined;
  /** The next frame draws this, whatever must be compiled for it. Without one, the material is as it first was. */
  setPatch(material: Material, composition: Composition | undefined): void;
  /** Says what is coming. False if nothing is gained by waiting, as when the material has no program yet. */
  postpone?(material: Material, next: Composition): boolean;
  /** Compiles postponed changes in the background, if frames are being drawn. Meanwhile the old programs draw. */
  precompile?(changes: ReadonlyMap<Material, Composition>): Promise<void>;
  /** `precompile` works through the game's own frames, and so under the lights as they are. */
  readonly compilesInFrames?: boolean;
  /** Asks for all else that the next frame needs, such as the vertex values of meshes that have not been drawn. */
  prepareFrame?(): void | Promise<void>;
}

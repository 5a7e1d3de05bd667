import type { Patch } from './patch.ts';

/** Puts patches into one engine's stock materials. */
export interface Patcher<Material extends object = object> {
  /** Why this material cannot be patched, if so. */
  refusal(material: Material): string | undefined;
  /** Texture units that the stock material leaves free. */
  freeTextureUnits(material: Material): number;
  /** Replaces the material's patch. Without one, the material is as it was before the first. */
  setPatch(material: Material, patch: Patch | undefined): void;
  /** Resolves once the next frame will draw every patch that has been set. Absent where a draw compiles at once. */
  settled?(): Promise<void>;
}

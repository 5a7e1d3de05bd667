/** All that following the sky asks of an engine. It is apart from `SceneHost`, so that other calls do not bundle it. */

/** A light that comes from all round. Its numbers are radiance. */
export class SkyLight {
  /** All the numbers below. */
  readonly numbers: Float32Array = new Float32Array(36);
  /** On each side of the plane across `axis`, which need not be of unit length. */
  readonly above: Float32Array = this.numbers.subarray(0, 3);
  readonly below: Float32Array = this.numbers.subarray(3, 6);
  readonly axis: Float32Array = this.numbers.subarray(6, 9);
  /** Nine RGB coefficients of the real spherical harmonics, in their usual order and with no signs. */
  readonly harmonics: Float32Array = this.numbers.subarray(9);
}

export interface Environment {
  /** The engine's own. Nothing if there is none, or it gives no diffuse light. */
  map: object | undefined;
  loading: boolean;
  /** Another value whenever the map holds another picture. */
  revision: unknown;
  /** The mean radiance that the engine lights with, where that is kept apart from the map's texels. */
  mean: ArrayLike<number> | undefined;
  intensity: number;
  /** Column-major, 3 × 3, from a direction in the world to where the map is looked up. */
  readonly toMap: Float32Array;
}

export interface SkyReader {
  /** Every frame. Fills one zeroed `next()` for each light. `material` is one like most of the scene's. */
  readLights(next: () => SkyLight, material: object | undefined): void;
  /** The environment map that a material has for itself. */
  mapOf(material: object): object | undefined;
  /** Every frame. The scene's environment, or else the material's. */
  readEnvironment(environment: Environment, material: object | undefined): void;
  /**
   * Draws `panoramaTexel` of the map along each `panoramaRay`, filtered so that no spot falls between pixels, and
   * reads it back. A second picture is that of the irradiance map, if the engine lights with one.
   */
  drawPanoramas(map: object): Promise<Uint8Array[]>;
  rest?(): void;
}

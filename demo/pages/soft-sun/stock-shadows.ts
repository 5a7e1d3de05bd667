/** Each engine's own cascaded shadows, set up as a careful user would, to compare with. */
import type { Stage } from '../../stage/index.ts';

export interface Cascading {
  /** three's cascaded sun always has 2. */
  cascades: number;
  mapSize: number;
  distance: number;
}

export type StockFilter = 'pcf' | 'pcss';

/** Near cascades as short as those of `softSun`. */
const SPLIT_LAMBDA = 0.85;
/** Gives a caster 20 m up about the sun's own penumbra. */
const PCSS_LIGHT_SIZE = 0.012;

export const cascadesOf = (stage: Stage): number => (stage.family === 'babylon' ? 3 : 2);

/** Gives the stage's sun, which must have no shadow yet, cascades over `casters`. Returns the way back. */
export async function addStockShadows(
  stage: Stage,
  filter: StockFilter,
  casters: readonly object[],
  { cascades, mapSize, distance }: Cascading,
): Promise<() => void> {
  if (stage.family === 'babylon') {
    const { CascadedShadowGenerator } = await import('@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js');
    const generator = Object.assign(new CascadedShadowGenerator(mapSize, stage.sun!), {
      numCascades: cascades,
      shadowMaxZ: distance,
      lambda: SPLIT_LAMBDA,
      stabilizeCascades: true,
      filteringQuality: CascadedShadowGenerator.QUALITY_HIGH,
      useContactHardeningShadow: filter === 'pcss',
      usePercentageCloserFiltering: filter === 'pcf',
      contactHardeningLightSizeUVRatio: PCSS_LIGHT_SIZE,
      bias: 0.002,
      normalBias: 0.02,
    });
    generator.getShadowMap()!.renderList = [...casters] as never[];
    generator.freezeShadowCastersBoundingInfo = true;
    return () => generator.dispose();
  }

  const { SunLight } = await import('three/addons/lights/SunLight.js');
  if (stage.target !== 'three-webgl') {
    const { SunLightNode } = await import('three/addons/lights/SunLightNode.js');
    (SunLight as unknown as { registerNode(node: unknown): void }).registerNode(SunLightNode);
  }
  const plain = stage.sun!;
  const sun = new SunLight(plain.color, plain.intensity);
  sun.position.subVectors(plain.position, plain.target.position);
  sun.castShadow = true;
  sun.shadow.mapSize.set(mapSize, mapSize);
  sun.shadow.camera.far = distance;
  sun.shadow.normalBias = 0.04;
  plain.visible = false;
  stage.scene.traverse((object) => (object.castShadow = casters.includes(object)));
  stage.scene.add(sun);
  return () => {
    plain.visible = true;
    sun.removeFromParent().dispose();
  };
}

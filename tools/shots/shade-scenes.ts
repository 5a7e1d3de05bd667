/** Forests as a first-time user would set them up. */
import type { Fog, Sky, Sun } from '../../demo/stage/index.ts';

export interface ShadeScene {
  /** One of ez-tree's presets with its leaf and bark, or a file in the folder of models. */
  tree: { preset: string; leaf: string; bark: string } | { file: string };
  heightMetres: number;
  spacingMetres: number;
  sky: Sky;
  sun: Sun;
  fog?: Fog;
}

/** A pale blue HemisphereLight of 2 in three, over dark earth. */
const HEMISPHERE: Sky = { kind: 'hemispheric', radiance: [0.36, 0.46, 0.64], ground: [0.04, 0.035, 0.02] };
const ENVIRONMENT: Sky = { radiance: [0.24, 0.3, 0.4] };
const NOON: Sun = { direction: [0.45, 0.8, 0.35], irradiance: [4.2, 4, 3.6] };
const AFTERNOON: Sun = { direction: [-0.7, 0.6, -0.3], irradiance: [5.5, 4.8, 3.8] };
const HAZE: Fog = { colour: [0.45, 0.55, 0.65], density: 0.008 };

const ez = (preset: string, leaf: string, bark: string): ShadeScene['tree'] => ({ preset, leaf, bark });

export const SHADE_SCENES: Record<string, ShadeScene> = {
  oaks: { tree: ez('Oak Medium', 'oak', 'oak'), heightMetres: 17, spacingMetres: 9, sky: HEMISPHERE, sun: NOON },
  ashes: { tree: ez('Ash Medium', 'ash', 'oak'), heightMetres: 18, spacingMetres: 9, sky: ENVIRONMENT, sun: AFTERNOON },
  'misty-pines': {
    tree: ez('Pine Medium', 'pine', 'pine'),
    heightMetres: 22,
    spacingMetres: 7,
    sky: HEMISPHERE,
    sun: NOON,
    fog: HAZE,
  },
  'dark-pines': {
    tree: { file: 'sketchfab_pine_dark_bark/scene.gltf' },
    heightMetres: 16,
    spacingMetres: 6,
    sky: HEMISPHERE,
    sun: AFTERNOON,
  },
  'atlas-pines': {
    tree: { file: 'sketchfab_pine_atlas/scene.gltf' },
    heightMetres: 18,
    spacingMetres: 6,
    sky: ENVIRONMENT,
    sun: NOON,
    fog: HAZE,
  },
  twisting: {
    tree: { file: 'sketchfab_twisting_tree/scene.gltf' },
    heightMetres: 11,
    spacingMetres: 8,
    sky: HEMISPHERE,
    sun: NOON,
  },
  stylised: {
    tree: { file: 'kenney_tree_thin/tree_thin.glb' },
    heightMetres: 10,
    spacingMetres: 6,
    sky: ENVIRONMENT,
    sun: NOON,
  },
};

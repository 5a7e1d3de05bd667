import type { Mesh as BabylonMesh } from '@babylonjs/core/Meshes/mesh.js';
import type { InstancedMesh } from 'three';
import { daylight } from '../demo/forest/daylight.ts';
import type { Forest } from '../demo/forest/forest.ts';
import { groundHeight, trailX } from '../demo/forest/terrain.ts';
import type { Stage } from '../demo/stage/index.ts';
import { frameTime, type Side } from './measure.ts';

/** A run, at 60 frames a second. */
const METRES_A_FRAME = 0.08;
/** How far a crown leans in the breeze, as a slope. */
const LEAN = 0.006;

export interface SunScene {
  stage: Stage;
  trees: object[];
  /** Times frames of a run down the trail. */
  walk(frames: number, swaying: boolean): Side;
}

/** Leans each instance to and fro through its matrix, which every engine's picture and shadows both follow. */
function swayer(stage: Stage, crown: object): (frame: number) => void {
  const [thin, instanced] = [crown as BabylonMesh, crown as InstancedMesh];
  const babylon = stage.family === 'babylon';
  const matrices = (
    babylon ? thin._thinInstanceDataStorage.matrixData! : instanced.instanceMatrix.array
  ) as Float32Array;
  if (babylon) thin.thinInstanceSetBuffer('matrix', matrices, 16, false);
  const upright = matrices.slice();
  return (frame) => {
    for (let at = 0; at < matrices.length; at += 16)
      matrices[at + 4] = upright[at + 4] + LEAN * Math.sin(0.3 * frame + at);
    if (babylon) thin.thinInstanceBufferUpdated('matrix');
    else instanced.instanceMatrix.needsUpdate = true;
  };
}

/** The demo's forest on a sunny morning, with no shadows yet. */
export function plantSunScene(stage: Stage, forest: Forest): SunScene {
  for (const mesh of [forest.ground, ...forest.undergrowth]) stage.add({ ...mesh, castShadow: false });
  const trees = forest.trees.map((mesh) => stage.add(mesh));
  const swayers = trees.filter((_, i) => forest.trees[i].material?.alphaCutoff).map((crown) => swayer(stage, crown));
  const light = daylight({ hour: 10.5, cloud: 0 });
  stage.setSun({ direction: light.toSun, irradiance: light.sunIrradiance });
  stage.setSky({ radiance: light.skyRadiance });
  stage.setToneMapping(true);
  const place = (frame: number): void => {
    const z = 14 - METRES_A_FRAME * frame;
    const y = groundHeight(trailX(z), z) + 1.7;
    stage.setCamera({ eye: [trailX(z), y, z], target: [trailX(z - 10), y - 0.5, z - 10] });
  };
  place(0);
  return {
    stage,
    trees,
    walk: (frames, swaying) => (round) => {
      let step = 0;
      return frameTime(stage, frames, () => {
        const frame = round * (frames + 1) + step++;
        place(frame);
        if (swaying) for (const sway of swayers) sway(frame);
      });
    },
  };
}

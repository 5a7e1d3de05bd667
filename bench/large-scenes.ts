/** The scenes of `main-thread`, each of which is large in another way. */
import type { Mesh as BabylonMesh } from '@babylonjs/core/Meshes/mesh.js';
import { forestMaterials } from '../demo/forest/materials.ts';
import type { Geometry, Stage } from '../demo/stage/index.ts';
import { preset, scatter, type Place } from './stand-scene.ts';

export type Mesh = ReturnType<Stage['add']>;

/** Fills a stage, and gives the trunks and the model of one tree. */
export type LargeScene = (stage: Stage) => Promise<{ trunks: Mesh[]; model: Mesh[] }>;

function merged({ positions, normals, uvs, indices }: Geometry, places: readonly Place[]): Geometry {
  const repeated = (values: ArrayLike<number>, shift: (copy: number, at: number) => number): number[] =>
    places.flatMap((_, copy) => Array.from(values, (value, at) => value + shift(copy, at)));
  return {
    positions: repeated(positions, (copy, at) => places[copy].position[at % 3]),
    normals: repeated(normals!, () => 0),
    uvs: repeated(uvs!, () => 0),
    indices: repeated(indices, (copy) => (copy * positions.length) / 3),
  };
}

const level = ({ position: [x, , z], ...rest }: Place): Place => ({ ...rest, position: [x, 0, z] });

async function oakOn(stage: Stage, name: string): ReturnType<typeof preset> {
  const { oakBark, floor } = await forestMaterials();
  stage.add({ name: 'ground', geometry: { shape: 'ground', size: 1200, segments: 32 }, material: floor });
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  stage.setSun({ direction: [0.4, 0.8, 0.4], irradiance: 5 });
  stage.setCamera({ eye: [0, 1.7, 0], target: [0, 1, -10], far: 30 });
  return preset(name, 'oak_color.png', 16, oakBark);
}

export const LARGE_SCENES: Record<string, LargeScene> = {
  async '40 merged oaks'(stage) {
    const { parts } = await oakOn(stage, 'Oak Large');
    const places = scatter(40, 60, 0).map(level);
    const [trunk] = parts.map((part) => stage.add({ ...part, geometry: merged(part.geometry, places) }));
    return { trunks: [trunk], model: parts.map((part) => stage.add(part)) };
  },

  async '10,000 instances'(stage) {
    const { parts } = await oakOn(stage, 'Bush 1');
    // Software rendering would take minutes to draw whole trees so often, so each keeps its first limbs and cards.
    const light = parts.map((part) => ({
      ...part,
      geometry: { ...part.geometry, indices: Array.from(part.geometry.indices).slice(0, 3 * 100) },
    }));
    const instances = scatter(10_000, 500, 0).map(level);
    const [trunk] = light.map((part) => stage.add({ ...part, instances }));
    return { trunks: [trunk], model: parts.map((part) => stage.add(part)) };
  },

  async '50,000 meshes'(stage) {
    const { parts } = await oakOn(stage, 'Oak Small');
    const model = parts.map((part) => stage.add(part));
    const crate = stage.add({ geometry: { shape: 'box', size: [0.6, 0.6, 0.6] }, material: { colour: 0.3 } });
    for (const [index, { position }] of scatter(50_000, 1000, 1).map(level).entries()) {
      const source = index % 100 < 2 ? model[index % 100] : crate;
      const copy = 'isObject3D' in source ? source.clone() : (source as BabylonMesh).createInstance(source.name);
      copy.position.set(position[0], 0, position[2]);
      if (stage.family === 'three' && 'isObject3D' in copy) stage.scene.add(copy);
    }
    return { trunks: [model[0]], model };
  },
};

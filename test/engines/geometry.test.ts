import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test.each(['three-webgl', 'three-webgpu'])(
  'a geometry drawn with bark or wood still merges, clones, exports and serialises as before: %s',
  async (target) => {
    const { before, after, drawn } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { CylinderGeometry, Mesh, MeshStandardMaterial } = await load('three');
      const { mergeGeometries, mergeVertices } = await load('three/addons/utils/BufferGeometryUtils.js');
      const { GLTFExporter } = await load('three/addons/exporters/GLTFExporter.js');
      const { barkMaterial, woodMaterial } = await stage.oldgrowth;
      const log = new Mesh(new CylinderGeometry(0.3, 0.3, 2), new MeshStandardMaterial());
      stage.scene.add(log);
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setCamera({ eye: [0, 0, 1], target: [0, 0, 0], fov: 0.2 });
      const { geometry } = log;
      const use = async () => ({
        copies: [
          geometry.clone(),
          geometry.toNonIndexed(),
          mergeVertices(geometry),
          mergeGeometries([geometry, new CylinderGeometry()]),
        ].map(({ attributes }) => Object.getOwnPropertyNames(attributes)),
        json: JSON.stringify(geometry.toJSON()),
        gltf: (await new GLTFExporter().parseAsync(log)).meshes[0].primitives[0].attributes,
      });
      const seen = { before: await use(), drawn: [] };
      for (const material of [await barkMaterial({ species: 'pine', quality: 'low' }), woodMaterial()]) {
        log.material = material;
        seen.drawn.push((await stage.read()).mean()[0]);
      }
      seen.after = await use();
      log.geometry = mergeGeometries([geometry, new CylinderGeometry().translate(9, 0, 0)]);
      seen.drawn.push((await stage.read()).mean()[0]);
      return seen;
    });
    expect(after).toEqual(before);
    for (const red of drawn) expect(red).toBeGreaterThan(0.02);
  },
);

test.each(['babylon-webgl2', 'babylon-webgpu'])(
  'a mesh drawn with bark or wood still merges, clones and serialises as before: %s',
  async (target) => {
    const { before, after, drawn } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { CreateCylinder, Mesh, SceneSerializer, VertexData } = await load('@babylonjs/core');
      const { barkMaterial, woodMaterial } = await stage.oldgrowth;
      const { scene } = stage;
      const cylinder = () => CreateCylinder('log', { diameter: 0.6, height: 2 }, scene);
      const log = cylinder();
      log.createInstance('twin').position.x = 3;
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const lookAt = async (x) => {
        stage.setCamera({ eye: stage.toNative([x, 0, 1]), target: stage.toNative([x, 0, 0]), fov: 0.2 });
        return (await stage.read()).mean()[0];
      };
      const unique = () => log.clone().makeGeometryUnique();
      const copies = () => [unique(), unique().convertToFlatShadedMesh(), Mesh.MergeMeshes([unique(), cylinder()])];
      const use = () => {
        const { geometries, meshes } = SceneSerializer.SerializeMesh(log);
        return {
          kinds: log.geometry.getVerticesDataKinds(),
          copies: copies().map((copy) => [copy.getVerticesDataKinds(), copy.dispose()]),
          data: VertexData.ExtractFromMesh(log).serialize(),
          json: JSON.stringify([geometries, Object.keys(meshes[0])]),
        };
      };
      const seen = { before: use(), drawn: [] };
      for (const material of [
        await barkMaterial({ species: 'pine', quality: 'low', scene }),
        woodMaterial({ scene }),
      ]) {
        log.material = material;
        seen.drawn.push(await lookAt(0), await lookAt(3));
      }
      seen.after = use();
      seen.drawn.push(await lookAt(0));
      log.convertToUnIndexedMesh();
      seen.drawn.push(await lookAt(3));
      for (const [i, copy] of [...copies(), log.clone()].entries()) {
        copy.material = log.material;
        copy.createInstance('twin').position.x = copy.position.x = 6 + 3 * i;
        seen.drawn.push(await lookAt(copy.position.x));
      }
      return seen;
    });
    expect(after).toEqual(before);
    for (const red of drawn) expect(red).toBeGreaterThan(0.02);
  },
);

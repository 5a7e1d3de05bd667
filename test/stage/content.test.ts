import { Document, NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

// Content is built by one piece of code an engine, whichever back end draws it.
const STAGES = [
  { target: 'three-webgl' },
  { target: 'babylon-webgl2' },
  { target: 'babylon-webgl2', rightHanded: true },
];

/** A one-sided triangle that faces +Z, used by two nodes. */
function twoTriangles() {
  const document = new Document();
  const corners = document.createAccessor('', document.createBuffer()).setType('VEC3');
  corners.setArray(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', corners));
  const scene = document.createScene();
  for (const x of [1, 3]) scene.addChild(document.createNode().setMesh(mesh).setTranslation([x, 0, 0]));
  return new NodeIO().writeBinary(document);
}

test.each(STAGES)('a glTF is measured and planted in glTF space: %j', async (choice) => {
  const seen = await onStage(
    { ...choice, width: 40, height: 40 },
    async (stage, bytes) => {
      const model = await stage.addGltf(bytes);
      model.plant([{ position: [0, -4, 0] }, { position: [-2, 0, 0], rotation: [0, 0, Math.PI / 2] }]);
      // Four pixels a metre.
      stage.setCamera({ eye: [0, 0, 100], target: [0, 0, 0], fov: 0.1 });
      const picture = await stage.read();
      const covered = (x, y) => picture.at(Math.floor(20 + 4 * x), Math.floor(20 - 4 * y))[3];
      const places = [
        [1.3, -3.7],
        [3.3, -3.7],
        [-2.3, 1.3],
        [-2.3, 3.3],
        [1.3, 0.3],
      ];
      return { bounds: model.bounds, covered: places.map(([x, y]) => covered(x, y)) };
    },
    await twoTriangles(),
  );
  expect(seen.covered).toEqual([1, 1, 1, 1, 0]);
  expect([...seen.bounds.min, ...seen.bounds.max]).toEqual([1, 0, 0, 4, 1, 0].map((value) => expect.closeTo(value)));
});

test.each(STAGES)('maps and fog mean the same on both engines: %j', async (choice) => {
  const seen = await onStage({ ...choice, width: 40, height: 40 }, async (stage) => {
    // The top right quarter is cut out, and the normal leans right and up.
    const data = Array.from({ length: 64 }, (_, i) => [255, 255, 255, i < 32 && i % 8 >= 4 ? 0 : 255]).flat();
    const normalMap = { data: [191, 191, 218, 255], width: 1, height: 1 };
    const material = { map: { data, width: 8, height: 8 }, normalMap, alphaCutoff: 0.5, specular: 0 };
    stage.add({ geometry: { shape: 'card', width: 10, height: 10 }, material });
    stage.setCamera({ eye: [0, 0, 100], target: [0, 0, 0], fov: 0.1 });
    stage.setSun({ direction: [1, 1, Math.SQRT2], irradiance: Math.PI });
    const clear = await stage.read();
    stage.setFog({ colour: [0.2, 0.2, 0.2], density: 0.01 });
    return { lit: clear.at(10, 10)[0], cut: clear.at(30, 10)[3], hazy: (await stage.read()).at(10, 10)[0] };
  });
  expect(seen).toEqual({ lit: expect.closeTo(1, 1), cut: 0, hazy: expect.closeTo(0.2 + 0.8 / Math.E, 1.5) });
});

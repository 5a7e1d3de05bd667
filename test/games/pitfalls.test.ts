import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

const small = (target, more = {}) => ({ target, width: 8, height: 8, ...more });

test('meshes, instances and thin instances shade alike, with their source out of sight', async () => {
  const shades = await onStage(small('babylon-webgl2'), async (stage) => {
    const { shadedFloor } = await load('/test/games/scene.ts');
    const { Vector3 } = await load('@babylonjs/core');
    const { grove, forest, shade } = await shadedFloor(stage);
    stage.setSun({ direction: [0, 1, 0.1], irradiance: 1 });
    const sun = await stage.call('softSun', { mapSize: 256, cascades: 1 });
    const settledShade = async () => (await forest.settled(), await sun.settled(), shade());
    const shades = [await settledShade()];
    const matrices = grove.thinInstanceGetWorldMatrices();
    grove.thinInstanceSetBuffer('matrix', null);
    grove.position.y = -50;
    grove.isVisible = false;
    for (const copyOf of [(i) => grove.createInstance(`leaf ${i}`), (i) => grove.clone(`leaf ${i}`)]) {
      const copies = matrices.map((matrix, i) => {
        const copy = Object.assign(copyOf(i), { isVisible: true, position: Vector3.Zero() });
        matrix.decomposeToTransformNode(copy);
        return copy;
      });
      shades.push(await settledShade());
      for (const copy of copies) copy.dispose();
    }
    return shades;
  });
  expect(shades[0]).toBeLessThan(0.6);
  for (const shade of shades) expect(Math.abs(shade / shades[0] - 1)).toBeLessThan(0.01);
});

test("softSun, a user's hook and lightForest all show, in any order", async () => {
  const shades = await onStage(small('three-webgl'), async (stage) => {
    const { addGround, canopy, lookAt } = await load('/test/forest/scenes.ts');
    const ground = addGround(stage, { kind: 'lambert' });
    stage.add({ geometry: { shape: 'box', size: [0.5, 0.1, 0.5] }, position: [-2, 2, 0], material: { kind: 'unlit' } });
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    stage.setSun({ direction: [-1, 1, 0], irradiance: 9 });
    const options = {
      adaptation: false,
      quality: 'low',
      canopy: canopy(1.83),
      occluders: () => false,
      groundHeight: 0,
    };
    const calls = {
      s: () => stage.call('softSun', { mapSize: 256, cascades: 1, distance: 10, camera: stage.camera }),
      l: () => stage.call('lightForest', options),
      h() {
        ground.material.onBeforeCompile = (shader) => {
          shader.fragmentShader = shader.fragmentShader.replace('#include <opaque_fragment>', 'outgoingLight*=2.;\n$&');
        };
        ground.material.needsUpdate = true;
      },
    };
    await lookAt(stage, [0, 0, 0]);
    const shades = [];
    for (const order of ['slh', 'shl', 'lsh', 'lhs', 'hsl', 'hls']) {
      ground.material = ground.material.clone();
      const handles = [];
      for (const letter of order) handles.push(await calls[letter]());
      shades.push(await lookAt(stage, [0, 0, 0]));
      for (const handle of handles) handle?.dispose();
    }
    return shades;
  });
  // Albedo 0.2, a quarter of the sky, no sun, and doubled.
  expect(shades[0]).toBeCloseTo(0.1, 1.6);
  for (const shade of shades) expect(shade).toBeCloseTo(shades[0], 4);
});

test.each(['babylon-webgl2', 'three-webgl'])('morphs, fog, multisampling and a post-process: %s', async (target) => {
  const seen = await onStage(small(target, { antialias: true }), async (stage) => {
    const { shadedFloor } = await load('/test/games/scene.ts');
    const { ground, forest, shade, expected } = await shadedFloor(stage);
    const lifted = (positions) => Array.from(positions, (value, i) => (i % 3 === 1 ? value + 0.02 : value));
    if (stage.family === 'babylon') {
      const { MorphTarget, MorphTargetManager } = await load('@babylonjs/core');
      const morph = new MorphTarget('lift', 1, stage.scene);
      morph.setPositions(lifted(ground.getVerticesData('position')));
      ground.morphTargetManager = new MorphTargetManager(stage.scene);
      ground.morphTargetManager.addTarget(morph);
    } else {
      const { Float32BufferAttribute } = await load('three');
      const { attributes, morphAttributes } = ground.geometry;
      morphAttributes.position = [new Float32BufferAttribute(lifted(attributes.position.array), 3)];
      ground.morphTargetInfluences = [1];
      ground.material.needsUpdate = true;
    }
    const morphed = await shade();
    const displayed = async () => (await stage.readDisplay()).at()[1] ** 2.2 / 0.2;
    const multisampled = await displayed();
    let processed;
    if (stage.family === 'babylon') {
      const { ImageProcessingPostProcess } = await load('@babylonjs/core');
      const pass = new ImageProcessingPostProcess('output', 1, stage.camera, undefined, stage.renderer, false, 2);
      while (!pass.isReady()) await new Promise((resolve) => setTimeout(resolve, 10));
      stage.render();
      processed = await stage.renderer.readPixels(4, 4, 1, 1);
      pass.dispose();
    } else {
      const { EffectComposer } = await load('three/addons/postprocessing/EffectComposer.js');
      const { RenderPass } = await load('three/addons/postprocessing/RenderPass.js');
      const { OutputPass } = await load('three/addons/postprocessing/OutputPass.js');
      const composer = new EffectComposer(stage.renderer);
      for (const pass of [new RenderPass(stage.scene, stage.camera), new OutputPass()]) composer.addPass(pass);
      composer.render();
      const gl = stage.renderer.getContext();
      gl.readPixels(4, 4, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, (processed = new Uint8Array(4)));
    }
    stage.setFog({ colour: [0.2, 0.2, 0.2], density: 50 });
    await forest.settled();
    return { expected, morphed, multisampled, processed: (processed[1] / 255) ** 2.2 / 0.2, fogged: await shade() };
  });
  expect(seen.expected).toBeLessThan(0.6);
  for (const name of ['morphed', 'multisampled', 'processed'])
    expect(seen[name] / seen.expected, name).toBeCloseTo(1, 0.7);
  expect(seen.fogged).toBeCloseTo(1, 2);
});

test('with no sky and no sun, wet moss, sheen and a clear coat are dark too', async () => {
  const shares = await onStage(small('three-webgl'), async (stage) => {
    const { addGround, canopy, lookAt } = await load('/test/forest/scenes.ts');
    const { MeshPhysicalMaterial } = await load('three');
    const ground = addGround(stage);
    ground.material = new MeshPhysicalMaterial({ color: 0x664422, clearcoat: 1, sheen: 1, sheenColor: 0xffffff });
    stage.setSky({ radiance: 1 });
    (await stage.call('growMoss', { quality: 'low', species: 'cushion', age: 1 })).weather.set({ wetness: 1 });
    const fromTwoAngles = async () => [await lookAt(stage, [0, 0, 0]), await lookAt(stage, [0, 0, 0], [0, 0.3, 2])];
    const open = await fromTwoAngles();
    await stage.call('lightForest', { adaptation: false, quality: 'low', canopy: canopy(16), groundHeight: 0 });
    return (await fromTwoAngles()).map((value, i) => value / open[i]);
  });
  expect(Math.max(...shares)).toBeLessThan(0.01);
});

test('a shader without one of our anchors gives an error that names it and the release', async () => {
  const drawing = onStage(small('three-webgl'), async (stage) => {
    const { shadedFloor } = await load('/test/games/scene.ts');
    const { ground, shade } = await shadedFloor(stage);
    ground.material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace('#include <aomap_fragment>', '');
    };
    ground.material.needsUpdate = true;
    await shade();
  });
  await expect(drawing).rejects.toThrow(/aomap_fragment.*three r\d+/);
});

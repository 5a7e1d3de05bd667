import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

/** Black leaves, which scatter nothing, 5 to 9 m over a floor with one trunk on it. */
async function measure(stage) {
  const { addFloor, lookDown, mean, rms, setSun, shares, stripes } = await load('/test/sun/floor.ts');
  const { hashCell } = await load('/src/shading/random.ts');
  const { vec3 } = await load('/src/shading/gpu.ts');
  addFloor(stage);
  const instances = Array.from({ length: 24_000 }, (_, i) => {
    const [place, turn] = [hashCell(vec3(i, 0, 0)), hashCell(vec3(i, 1, 0))];
    return {
      position: [48 * place.x - 24, 5 + 4 * place.y, 48 * place.z - 24],
      rotation: [Math.acos(turn.x), 6.3 * turn.y, 0],
    };
  });
  const material = {
    name: 'leaves',
    colour: 0.02,
    specular: 0,
    map: stripes(16, 8),
    alphaCutoff: 0.5,
    doubleSided: true,
  };
  stage.add({ name: 'leaves', geometry: { shape: 'ground', size: 0.55 }, material, instances });
  stage.add({
    name: 'trunk',
    geometry: { shape: 'cylinder', radius: 0.3, height: 9 },
    position: [0, 0, 9],
    material: { name: 'bark', colour: 0.02 },
  });
  setSun(stage, [0, 2, 1]);
  const floor = () => lookDown(stage, [0, -2], 14, 4.5);
  const summary = ({ values, mean: middle }) => ({
    mean: middle,
    contrast: rms(values.map((value) => value - middle)),
  });

  const found = {};
  const dapple = await stage.call('softSun', { quality: 'low' });
  found.alone = summary(await floor());
  const trunk = await lookDown(stage, [0, 7], 0.4);
  found.behindTrunk = trunk.mean;
  const forest = await stage.call('lightForest', { quality: 'low', adaptation: false });
  await floor();
  await dapple.settled();
  found.dapple = { ...summary(await floor()), contrast: summary(await lookDown(stage, [0, -2], 5)).contrast };

  const maps = await stage.call('softSun', { mapSize: 512, cascades: 2, distance: 24 });
  found.maps = summary(await floor());
  maps.dispose();
  // These maps end 8 m from the eye, on a ring that crosses the picture.
  await stage.call('softSun', { mapSize: 512, cascades: 1, distance: 8 });
  const { values } = await lookDown(stage, [0, -2], 22, 4.5);
  const fromEye = (i) => Math.hypot((((i % 64) - 31.5) * 22) / 64, (((i >> 6) - 31.5) * 22) / 64, 4.5);
  const ring = (from, to) => mean(values.filter((_, i) => fromEye(i) >= from && fromEye(i) < to));
  found.rings = [ring(0, 6.8), ring(6.8, 8), ring(8, 11)];
  forest.dispose();
  found.noField = shares(await stage.read()).values[0];
  return found;
}

describe.each(TARGETS)('with the light field on %s', (target) => {
  let measured;
  const found = () => (measured ??= onStage(target, measure));

  test('the floor is as bright in both modes, whether or not lightForest has been called', async () => {
    const { alone, dapple, maps } = await found();
    expect(maps.mean).toBeLessThan(0.6);
    for (const mode of [alone, dapple]) expect(Math.abs(mode.mean / maps.mean - 1)).toBeLessThan(0.1);
  });

  test('dapple has flecks, and the shadows of trunks', async () => {
    const { dapple, behindTrunk } = await found();
    expect(dapple.contrast).toBeGreaterThan(0.25);
    expect(behindTrunk).toBeLessThan(0.02);
  });

  test("brightness holds across the maps' end, past which a scene with no field is lit", async () => {
    const { rings, noField } = await found();
    for (const ring of rings) expect(Math.abs(ring / rings[0] - 1)).toBeLessThan(0.1);
    expect(noField).toBeGreaterThan(0.97);
  });
});

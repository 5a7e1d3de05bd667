import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

// One target for each language and each engine.
test.each(['babylon-webgpu', 'three-webgl'])(
  'moss grows on bark, wood, Lambert, ground and UVs: %s',
  async (target) => {
    const seen = await onStage(target, async (stage) => {
      const { mossShare, RED_BARK } = await load('/test/moss/scenes.ts');
      const { barkMaterial, woodMaterial } = await stage.oldgrowth;
      const ball = { shape: 'sphere', radius: 0.5 };
      const meshes = ['bark', 'wood', 'lambert', 'uv'].map((name, i) =>
        stage.add({
          name,
          geometry: ball,
          position: [5 * i, 0, 0],
          material: { ...RED_BARK, kind: i === 2 ? 'lambert' : 'pbr' },
        }),
      );
      meshes[0].material = await barkMaterial({ species: 'red-alder', quality: 'low', scene: stage.scene });
      meshes[1].material = woodMaterial({ scene: stage.scene });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const look = (i) => (stage.setCamera({ eye: [5 * i, 1, 0.3], target: [5 * i, 0, 0], fov: 0.6 }), stage.read());
      const greenness = async (i) => ((await look(i)).mean()[1] + 1e-9) / (await look(i)).mean()[0];
      const lush = { age: 1, climate: 1, species: 'feather' };
      const first = await stage.call('growMoss', { ...lush, quality: 'high', on: meshes.slice(0, 3) });
      const second = await stage.call('growMoss', {
        ...lush,
        quality: 'low',
        on: 'uv',
        mapping: 'uv',
        uvMetres: [3, 1.5],
      });
      const green = [await greenness(0), await greenness(1), await greenness(2), await greenness(3)];
      const onUvs = await look(3);
      const grain = Math.max(
        ...Array.from({ length: 40 }, (_, x) => Math.abs(onUvs.at(x + 10, 32)[1] - onUvs.at(x + 11, 32)[1])),
      );
      first.dispose();
      second.dispose();
      const bare = [await greenness(0), await greenness(1), await greenness(2), await greenness(3)];

      stage.add({
        name: 'ground',
        geometry: { shape: 'ground', size: 80 },
        position: [0, -1, 0],
        material: { ...RED_BARK, name: 'soil' },
      });
      await stage.call('growMoss', { quality: 'low', species: 'feather' });
      stage.setCamera({ eye: [0, 20, 20], target: [0, 0, 20] });
      return { green, grain, bare, ground: mossShare(await stage.read()) };
    });

    seen.green.forEach((green, i) => expect(green, `${i}`).toBeGreaterThan(Math.max(1, seen.bare[i] + 0.2)));
    expect(seen.grain).toBeGreaterThan(0.02);
    expect(seen.ground).toBeGreaterThan(0.1);
    expect(seen.ground).toBeLessThan(0.7);
  },
);

test('a scene in centimetres gets the moss that it would in metres', async () => {
  const [metres, centimetres] = await onStage('three-webgl', async (stage) => {
    const { RED_BARK, tree } = await load('/test/moss/scenes.ts');
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    const means = [];
    for (const scale of [1, 100]) {
      const mesh = stage.add({ geometry: tree(), scale, material: RED_BARK });
      stage.setCamera({ eye: [0, 3 * scale, 6 * scale], target: [0, 3 * scale, 0], near: scale, far: 99 * scale });
      const options = { quality: 'low', wind: 0 };
      const handles = [await stage.call('growMoss', options), await stage.call('hangMoss', options)];
      means.push((await stage.read()).mean());
      for (const handle of handles) handle.dispose();
      stage.remove(mesh);
    }
    return means;
  });
  metres.forEach((value, channel) => expect(centimetres[channel] / value).toBeCloseTo(1, 1));
});

test('a slow dolly changes moss about as little as it changes a supersampled picture', async () => {
  const ratios = await onStage('three-webgl', async (stage) => {
    stage.add({ geometry: { shape: 'card', width: 60, height: 60 }, material: { name: 'cliff', colour: 0.2 } });
    stage.setSky({ kind: 'hemispheric', radiance: 0.5 });
    stage.setSun({ direction: [1, 1, 1], irradiance: 3 });
    await stage.call('growMoss', { quality: 'medium', species: 'feather', age: 1, rainFrom: [0, 0, 1] });
    const change = async (distance, samples) => {
      stage.resize(64 * samples, 64 * samples);
      const frames = [];
      for (const z of [distance, 0.98 * distance]) {
        stage.setCamera({ eye: [0, 0, z], target: [0, 0, 0] });
        const picture = await stage.read();
        frames.push(
          Array.from(
            { length: 4096 },
            (_, i) => picture.mean((i % 64) * samples, (i >> 6) * samples, samples, samples)[1],
          ),
        );
      }
      return frames[0].reduce((sum, value, i) => sum + Math.abs(value - frames[1][i]), 0);
    };
    const all = [];
    for (const distance of [0.3, 1.5, 15]) all.push((await change(distance, 1)) / (await change(distance, 4)));
    return all;
  });

  expect(Math.max(...ratios)).toBeLessThan(1.5);
});

test('a material that cannot be shaded is named, and the scene is left as it was', async () => {
  const seen = await onStage('three-webgl', async (stage) => {
    const geometry = { shape: 'sphere', radius: 1 };
    stage.add({ geometry, material: { name: 'bark', colour: 0.3 } });
    stage.add({ geometry, position: [3, 0, 0], material: { name: 'poster', kind: 'unlit' } });
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    stage.setCamera({ eye: [0, 3, 1], target: [0, 0, 0] });
    const stock = await stage.read();
    const message = await stage
      .call('growMoss', { quality: 'low', on: ['bark', 'poster'] })
      .catch((error) => error.message);
    return { message, change: (await stage.read()).maxDifference(stock) };
  });
  expect(seen.message).toContain('"poster"');
  expect(seen.change).toBe(0);
});

import { beforeAll, describe, expect, test } from 'vitest';
import type { Target } from '../../demo/stage/index.ts';
import { onStage, TARGETS } from '../support/index.ts';

const measure = (target: Target) =>
  onStage(target, async (stage) => {
    const scenes = await load<typeof import('./scenes.ts')>('/test/wood/scenes.ts');
    const { BOARD, correlation, mean, changes, boxAt, merged, countPrograms, WOOD_SPECIES } = scenes;
    const { wood, add, above, showing } = await scenes.studio(stage);
    const pine = wood({ species: 'pine' });
    const pair = async (y: number) => correlation(await above([0, y, 0]), await above([0, y, 0.2]));

    const first = add({ geometry: BOARD }, pine) as unknown as { position: { y: number; z: number } };
    const second = add({ geometry: BOARD, position: [0, 0, 0.2] }, pine);
    const [before, shared] = [await above([0, 0, 0]), await pair(0)];
    const other = await above([0, 0, 0.2]);
    first.position.z = 5;
    const moved = correlation(before, await above([0, 0, 5]));

    let culled = { apart: 0, kept: 1 };
    if (stage.family === 'babylon') {
      const source = second as unknown as import('@babylonjs/core').Mesh;
      for (const z of [2, 2.2]) source.createInstance('copy').position.z = z;
      const [one, two] = [await above([0, 0, 2]), await above([0, 0, 2.2])];
      const kept = correlation(other, await above([0, 0, 0.2]));
      source.instances[0].dispose();
      culled = { apart: correlation(one, two), kept: Math.min(kept, correlation(two, await above([0, 0, 2.2]))) };
      source.instances[0].dispose();
    }
    for (const mesh of [first, second]) stage.remove(mesh as never);

    const touching = merged([0, 0.2].map((z) => boxAt([0.8, 0.03, 0.2], [0, 0, z])));
    const inOneMesh = await showing({ geometry: touching }, pine, () => pair(0));

    const names = Object.keys(WOOD_SPECIES) as (keyof typeof WOOD_SPECIES)[];
    const finishes = ['raw', 'oil', 'wax', 'varnish', 'lacquer', 'stain', 'weathered'] as const;
    const stop = countPrograms();
    const hundred = Array.from({ length: 100 }, (_, i) =>
      add({ geometry: BOARD, position: [0, 0, 0.2 * i] }, wood({ species: names[i % 9], finish: finishes[i % 7] })),
    );
    await above([0, 0, 10], 25);
    const programs = stop();
    // Boards 0 and 54 are both oak: raw, and stained.
    const [raw, stained] = [mean(await above([0, 0, 0])), mean(await above([0, 0, 0.2 * 54]))];
    for (const mesh of hundred) stage.remove(mesh as never);

    // One cube, as a plank along X and as a plank along Z.
    const instances = [
      { scale: [0.8, 0.03, 0.16] },
      { scale: [0.8, 0.03, 0.16], position: [0, 0, 0.2] },
      { scale: [0.16, 0.03, 0.8], position: [2, 0, 0] },
    ] as const;
    const instanced = await showing({ geometry: { shape: 'box', size: [1, 1, 1] }, instances }, pine, async () => ({
      alike: await pair(0),
      alongX: changes(await above([0, 0, 0]), 64),
      alongZ: changes(await above([2, 0, 0]), 64),
    }));
    return { shared, moved, culled, inOneMesh, programs, raw, stained, instanced };
  });

describe.each(TARGETS)('%s', (target) => {
  let seen: Awaited<ReturnType<typeof measure>>;
  beforeAll(async () => void (seen = await measure(target)));

  test('the second board is not a repeat of the first', () => {
    expect(seen.shared).toBeLessThan(0.5);
    expect(seen.inOneMesh).toBeLessThan(0.5);
    expect(seen.instanced.alike).toBeLessThan(0.5);
    expect(seen.culled.apart).toBeLessThan(0.5);
  });

  test('a board keeps its figure when it moves, and when its neighbours go', () => {
    expect(seen.moved).toBeGreaterThan(0.99);
    expect(seen.culled.kept).toBeGreaterThan(0.99);
  });

  test('grain follows each instance of a scaled cube', () => {
    expect(seen.instanced.alongX.down).toBeGreaterThan(2 * seen.instanced.alongX.right);
    expect(seen.instanced.alongZ.right).toBeGreaterThan(2 * seen.instanced.alongZ.down);
  });

  test('a hundred boards of every species and finish add no program, and keep their own finish', () => {
    expect(seen.programs).toBe(0);
    expect(seen.stained).toBeLessThan(0.6 * seen.raw);
  });

  test('the field is read as data: raw oak has its own colour', () => {
    // The species' green is 0.3. Read as sRGB, the field's noise would be 0.29 too low, and the wood a stop out.
    expect(seen.raw).toBeGreaterThan(0.2);
    expect(seen.raw).toBeLessThan(0.4);
  });
});

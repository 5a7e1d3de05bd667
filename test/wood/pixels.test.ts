import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

type Scenes = typeof import('./scenes.ts');

test('rings are continuous round an edge, and are as wide as the species says along any axis', async () => {
  const { edges, widths } = await onStage({ target: 'three-webgl', width: 512, height: 8 }, async (stage) => {
    const { studio, correlation, mean, boxAt, WOOD_SPECIES } = await load<Scenes>('/test/wood/scenes.ts');
    const { wood, see, showing } = await studio(stage);
    const species = { ...WOOD_SPECIES['douglas-fir'], knots: 0 };
    const strip = (width: number) => 2 * Math.atan(width / 128);

    // The last row of the top, and the first row of the end that meets it.
    const edges = await showing(
      { geometry: boxAt([0.16, 0.04, 0.8], [0, -0.02, -0.4]) },
      wood({ species, wear: 0 }),
      async () => {
        const fov = strip(0.14);
        const top = await see({ eye: [0, 1, 0], target: [0, 0, 0], fov });
        const end = await see({ eye: [0, 0, 1], target: [0, 0, 0], fov });
        const row = (values: Float32Array, y: number) => values.subarray(512 * y, 512 * (y + 1));
        return { meeting: correlation(row(top, 3), row(end, 4)), apart: correlation(row(top, 3), row(end, 7)) };
      },
    );

    const ringed = wood({ species: { ...species, ringWidth: 0.002, streaks: 0 }, cut: 'quarter', wear: 0 });
    const slanted = boxAt([0.8, 0.02, 0.22], [0, 0, 0]);
    const turned = Float32Array.from(slanted.positions, (value, i, all = slanted.positions) =>
      i % 3 === 1 ? value : Math.SQRT1_2 * (i % 3 ? value + all[i - 2] : value - all[i + 2]),
    );
    const cases = [
      { geometry: boxAt([0.8, 0.02, 0.22], [0, 0, 0]), eye: [0, 1, 0], up: [1, 0, 0] },
      { geometry: boxAt([0.22, 0.8, 0.02], [0, 0, 0]), eye: [0, 0, 1], up: [0, 1, 0] },
      { geometry: boxAt([0.22, 0.02, 0.8], [0, 0, 0]), eye: [0, 1, 0], up: [0, 0, 1] },
      { geometry: { positions: turned, indices: slanted.indices }, eye: [0, 1, 0], up: [1, 0, 1] },
      { geometry: boxAt([1, 1, 1], [0, 0, 0]), scale: [0.22, 0.02, 0.8], eye: [0, 1, 0], up: [0, 0, 1] },
    ] as const;
    const widths = [];
    for (const { eye, up, ...mesh } of cases) {
      const all = await showing(mesh, ringed, () => see({ eye, up, target: [0, 0, 0], fov: strip(0.14) }));
      const row = all.subarray(2048, 2560);
      const dark = Array.from(row, (value, x) => value < mean(row.subarray(Math.max(0, x - 7), x + 8)) * 0.93);
      widths.push(0.14 / dark.filter((is, x) => is && !dark[x - 1]).length);
    }
    return { edges, widths };
  });
  expect(edges.meeting).toBeGreaterThan(0.75);
  expect(edges.meeting).toBeGreaterThan(edges.apart);
  for (const width of widths) expect(Math.abs(width / 0.002 - 1)).toBeLessThan(0.1);
});

test('from 5 cm to 10 m, face on and at 80°, one sample a pixel matches 64', async () => {
  const errors = await onStage('three-webgl', async (stage) => {
    const { studio, reduced, rms, mean } = await load<Scenes>('/test/wood/scenes.ts');
    const { wood, see, showing } = await studio(stage);
    const errors: { view: string; rms: number; bias: number }[] = [];
    for (const species of ['oak', 'douglas-fir'] as const) {
      for (const distance of [0.05, 0.5, 3, 10]) {
        // No longer than the view needs: a huge triangle is clipped a little differently at each resolution.
        const geometry = { shape: 'box', size: [0.7 + 2 * distance, 0.04, 0.6] } as const;
        await showing({ geometry, position: [0, -0.02, 0] }, wood({ species }), async () => {
          for (const [degrees, fullFov] of [
            [0, 0.87],
            [0, 0.44],
            [80, 0.87],
            [80, 0.44],
          ]) {
            // The middle 24 × 24 pixels of a 1080p screen, looking along the board.
            const angle = (degrees * Math.PI) / 180;
            const eye = [distance * Math.sin(angle), distance * Math.cos(angle), 0.1] as const;
            const view = { eye, target: [0, 0, 0.1], fov: (2 * Math.tan(fullFov / 2) * 24) / 1080 } as const;
            stage.resize(24, 24);
            const plain = await see(view);
            stage.resize(192, 192);
            const fine = await see(view);
            const reference = reduced(fine, 192, 8);
            const name = `${species} at ${distance} m, ${degrees}°, fov ${fullFov}`;
            errors.push({
              view: name,
              rms: rms(plain, reference),
              bias: mean(plain) / mean(reference) - 1,
            });
          }
        });
      }
    }
    return errors;
  });
  expect(errors.filter(({ rms, bias }) => !(rms < 0.03 && Math.abs(bias) < 0.05))).toEqual([]);
});

test('light shows the surface: relief, lustre, and roughness in a window', async () => {
  const seen = await onStage('three-webgl', async (stage) => {
    const { studio, BOARD, mean, rms, roomLight, TO_WINDOW, WOOD_SPECIES } = await load<Scenes>('/test/wood/scenes.ts');
    const { wood, see, above, showing } = await studio(stage);
    const unit = (values: Float32Array) => ((middle) => values.map((value) => value / middle))(mean(values));
    const spread = (values: Float32Array) =>
      rms(
        unit(values),
        values.map(() => 1),
      );
    /** How much the picture changes when the sun crosses to the other side. Plain colour would not. */
    const sunSwing = (material: object, [x, y, z]: number[], side: number) =>
      showing({ geometry: BOARD, position: [0, -0.015, 0] }, material, async () => {
        stage.setSun({ direction: [x, y, z], irradiance: 3 });
        const first = await above([0, 0, 0.04], side);
        stage.setSun({ direction: [-x, y, -z], irradiance: 3 });
        return rms(unit(first), unit(await above([0, 0, 0.04], side)));
      });

    stage.setSky({ kind: 'hemispheric', radiance: 0 });
    const dull = { ...WOOD_SPECIES.oak, lustre: 0 };
    const open = await sunSwing(wood({ species: dull, finish: 'raw' }), [0, 0.3, 1], 0.01);
    const filled = await sunSwing(wood({ species: dull, finish: 'lacquer' }), [0, 0.3, 1], 0.01);
    const curly = WOOD_SPECIES['curly-maple'];
    const lustrous = await sunSwing(wood({ species: curly, finish: 'lacquer' }), [0.5, 1, 0], 0.06);
    const flat = await sunSwing(wood({ species: { ...curly, lustre: 0 }, finish: 'lacquer' }), [0.5, 1, 0], 0.06);

    // Black wood shows nothing but its reflection.
    stage.setSun(null);
    stage.setSky({ radiance: roomLight });
    const black = wood({ finish: 'oil' }) as unknown as import('three').MeshStandardMaterial;
    black.color.setScalar(0);
    const [x, y, z] = TO_WINDOW;
    const sheen = await showing({ geometry: BOARD, position: [0, -0.015, 0] }, black, async () =>
      spread(await see({ eye: [-x, y, -z], target: [0, 0, 0], fov: 0.015 })),
    );
    return { open, filled, lustrous, flat, sheen };
  });
  expect(seen.open).toBeGreaterThan(0.1);
  expect(seen.filled).toBeLessThan(seen.open / 4);
  expect(seen.lustrous).toBeGreaterThan(0.05);
  expect(seen.flat).toBeLessThan(seen.lustrous / 4);
  expect(seen.sheen).toBeGreaterThan(0.05);
});

describe.each(['three-webgpu-gl', 'babylon-webgpu'] as const)('in the forest: %s', (target) => {
  test('a log has bark outside and rings on the cut, and takes wetness, forest light and moss', async () => {
    const seen = await onStage(target, async (stage) => {
      const { studio, sawnLog, mean } = await load<Scenes>('/test/wood/scenes.ts');
      const { wood, add, see, above } = await studio(stage);
      add(
        { geometry: sawnLog(0.25, 1, 0), position: [0, 0.25, 0] },
        wood({ species: 'pine', finish: 'raw', cut: 'log' }),
      );
      const cut = async (y = 0.1, side = 0.06) =>
        mean(await see({ eye: [2, 0.25 + y, 0], target: [1, 0.25 + y, 0], fov: side }));
      const top = async () => mean(await above([0.5, 0.5, 0], 0.2));
      const dry = { cut: await cut(), rim: await cut(0.245, 0.006), bark: await top() };

      stage.add({ geometry: { shape: 'ground', size: 12 }, material: { colour: 0.1 } });
      stage.add({ geometry: { shape: 'box', size: [10, 0.4, 10] }, position: [0, 3, 0] });
      type Forest = { weather: { set(values: object): void }; settled(): Promise<void>; dispose(): void };
      const forest = await stage.call<Forest>('lightForest', { adaptation: false, quality: 'low' });
      await forest.settled();
      const shaded = await cut();
      forest.weather.set({ wetness: 1 });
      const wet = await cut();
      const moss = await stage.call<{ dispose(): void }>('growMoss', { age: 1, climate: 1 });
      const [red, green] = (await above([0.5, 0.5, 0], 0.2), await stage.read()).mean();
      moss.dispose();
      forest.dispose();
      return { dry, shaded, wet, mossy: green / red };
    });
    expect(seen.dry.bark).toBeLessThan(0.6 * seen.dry.cut);
    expect(seen.dry.rim).toBeLessThan(0.6 * seen.dry.cut);
    expect(seen.shaded).toBeLessThan(0.7 * seen.dry.cut);
    expect(seen.wet).toBeLessThan(0.8 * seen.shaded);
    expect(seen.mossy).toBeGreaterThan(1);
  });
});

import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)(
  'small leaves read the field at their vertices, and look as they do by pixel: %s',
  async (target) => {
    const seen = await onStage({ target, width: 8, height: 96 }, async (stage) => {
      const { canopy, leafMap, luminance } = await load('/test/forest/scenes.ts');
      const { effectsOn } = await load('/src/patch/attach.ts');
      const material = { name: 'leaves', map: leafMap(), alphaCutoff: 0.5, doubleSided: true };
      const card = (side) => ({ shape: 'card', width: side, height: side });
      // A ladder through the canopy, so that each leaf has other light than the last.
      const instances = Array.from({ length: 30 }, (_, i) => ({ position: [0, 0.25 * i, 0], rotation: [0, 3 * i, 0] }));

      const leaves = stage.add({ geometry: card(0.25), material, position: [2, 4.5, 1], instances });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setCamera({ eye: [2, 8, 7], target: [2, 8, 1], fov: 1.1 });
      const options = {
        quality: 'low',
        adaptation: false,
        groundHeight: 0,
        canopy: canopy(3),
        roles: { leaf: leaves },
      };
      const forest = await stage.call('lightForest', options);
      const look = async () => {
        const picture = await stage.read();
        return {
          atVertices: effectsOn(leaves.material).some(({ quicker }) => quicker),
          dropped: forest.report().flatMap(({ dropped }) => dropped),
          rows: [0, 32, 64].map((y) => picture.mean(0, y, 8, 32)).map((mean) => luminance(mean) / mean[3]),
        };
      };
      const small = await look();
      stage.add({ geometry: card(2), material, position: [2, 8, 20] });
      await forest.settled();
      return { small, large: await look() };
    });
    expect([seen.small.atVertices, seen.large.atVertices]).toEqual([true, false]);
    expect(seen.small.dropped).toEqual([]);
    expect(seen.small.rows[0]).toBeGreaterThan(1.5 * seen.small.rows[2]);
    seen.small.rows.forEach((row, i) => expect(row / seen.large.rows[i]).toBeCloseTo(1, 1.5));
  },
);

import { expect, test } from 'vitest';
import { inPage } from '../support/index.ts';

test('a live field gives coarse light, then final, and follows the scene without a pop', async () => {
  const seen = await inPage(async () => {
    const { LiveField } = await load('/src/light/live.ts');
    const { grove, IN_GROVE } = await load('/test/light/scenes.ts');
    const progress = [];
    const field = new LiveField({ tier: 'low', onProgress: (share) => progress.push(share) });
    const { texture } = field;
    const sky = () => field.sample(IN_GROVE).sky;
    const versions = () => texture.version;
    const occluders = grove();
    const before = sky();
    field.advance(0);
    field.setScene({ occluders });
    field.setDaylight([3, 4, 0]);
    field.setFocus(...IN_GROVE);
    await field.firstLight;
    const coarse = sky();
    await field.settled();
    const [final, firstProgress, solved] = [sky(), [...progress], versions()];

    field.setDaylight([3, 4.01, 0]);
    field.setFocus(14.3, 0, 3.5);
    await field.settled();
    const idle = versions() - solved;

    field.setScene({ occluders: occluders.slice(1) });
    const steps = [sky()];
    const frames = setInterval(() => (field.advance(1 / 60), steps.push(sky())), 1);
    await field.settled();
    clearInterval(frames);
    // The crowns were forgotten, and must be sent again.
    field.setScene({ occluders });
    await field.settled();
    const regrown = sky();
    field.dispose();
    const stable = field.texture === texture;
    return {
      before,
      coarse,
      final,
      firstProgress,
      idle,
      steps,
      regrown,
      stable,
      kept: occluders[0].geometry.positions.length,
    };
  });
  expect(seen).toMatchObject({ before: 1, idle: 0, stable: true, kept: 10800 });
  expect(seen.final).toBeLessThan(0.45);
  expect(Math.abs(Math.log2(seen.coarse / seen.final))).toBeLessThan(0.5);
  expect(seen.regrown).toBeCloseTo(seen.final, 1);
  expect(seen.firstProgress).toEqual(seen.firstProgress.toSorted());
  expect(seen.firstProgress.at(-1)).toBe(1);
  expect(seen.steps.at(-1)).toBeGreaterThan(0.85);
  expect(Math.max(...seen.steps.slice(1).map((sky, i) => Math.abs(sky - seen.steps[i])))).toBeLessThan(0.03);
});

test('a live field fails clearly, and recovers from a bad mesh', async () => {
  const seen = await inPage(async () => {
    const { LiveField } = await load('/src/light/live.ts');
    const { grove, part, IN_GROVE } = await load('/test/light/scenes.ts');
    const outcome = (promise) =>
      promise.then(
        () => 'resolved',
        (error) => `${error.name}: ${error.message}`,
      );
    const start = (options, occluders = grove()) => {
      const field = new LiveField({ tier: 'low', ...options });
      field.setScene({ occluders });
      return field;
    };
    const bad = start({}, [{ ...part('solid', [0, 0, NaN, 1, 0, 0, 0, 1, 0]), name: 'rock' }]);
    const invalid = await outcome(bad.settled());
    bad.setScene({ occluders: grove() });
    await bad.settled();
    bad.dispose();

    const reported = [];
    const report = (event) => (event.preventDefault(), reported.push(event.message));
    addEventListener('error', report);
    const noisy = start({
      onProgress: (share) => {
        if (share && !reported.length) throw new Error('a slip');
      },
    });
    await noisy.settled();
    removeEventListener('error', report);
    noisy.dispose();

    const controller = new AbortController();
    const aborted = await outcome(
      start({ signal: controller.signal, onProgress: (share) => share && controller.abort() }).settled(),
    );
    const disposed = start({});
    disposed.dispose();
    const workerUrl = URL.createObjectURL(new Blob(['throw new Error("out of memory")'], { type: 'text/javascript' }));
    const dead = await outcome(start({ workerUrl }).settled());
    return {
      invalid,
      noisy: [reported.length, noisy.sample(IN_GROVE).sky < 0.45],
      recovered: bad.sample(IN_GROVE).sky,
      aborted,
      disposed: await outcome(disposed.firstLight),
      dead,
    };
  });
  expect(seen.invalid).toMatch(/"rock".*NaN/);
  expect(seen.recovered).toBeLessThan(0.45);
  expect(seen.noisy).toEqual([1, true]);
  expect(seen.aborted).toMatch(/^AbortError/);
  expect(seen.disposed).toMatch(/^AbortError.*disposed/);
  expect(seen.dead).toMatch(/worker stopped.*out of memory/);
});

test('baked light is shown without solving, until the sun leaves its place', async () => {
  const seen = await inPage(async () => {
    const { LiveField } = await load('/src/light/live.ts');
    const { bakeField } = await load('/src/light/bake.ts');
    const { grove } = await load('/test/light/scenes.ts');
    const bytes = await bakeField({ occluders: grove() }, { tier: 'low', towardsSun: [3, 4, 0] });
    const field = new LiveField({ tier: 'low', baked: URL.createObjectURL(new Blob([bytes])) });
    const uploads = () => field.texture.version;
    field.setScene({ occluders: grove(1, -1) });
    field.setDaylight([-3, 4, 0]);
    await field.settled();
    field.setFocus(-30, 0, 9);
    await field.settled();
    const [loaded, shaded] = [uploads(), field.sample([2, 0, 0]).sun];
    field.setDaylight([3, 4, 0]);
    await field.settled();
    field.dispose();

    const stale = new LiveField({ baked: bytes });
    stale.setScene({ occluders: grove().slice(1) });
    const error = await stale.firstLight.catch(({ message }) => message);
    stale.dispose();
    return { loaded, shaded, solved: uploads(), lit: field.sample([2, 0, 0]).sun, error };
  });
  expect(seen).toMatchObject({ loaded: 1, solved: 2, error: expect.stringContaining('stale') });
  expect(seen.shaded).toBeLessThan(0.4);
  expect(seen.lit).toBeGreaterThan(0.95);
});

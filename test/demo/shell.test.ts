import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitOn, kindOf, modelBytes } from '../../demo/forest/own-model.ts';
import { placementMatrix } from '../../demo/stage/maths.ts';
import { inPage } from '../support/index.ts';

test('the frame loop clamps its step, stops while hidden, and restarts its clock', async () => {
  const seen = await inPage(async () => {
    const frame = document.body.appendChild(document.createElement('iframe'));
    frame.src = '/blank';
    await new Promise((resolve) => frame.addEventListener('load', resolve));
    const page = frame.contentWindow;
    const waiting = new Map();
    let requests = 0;
    page.requestAnimationFrame = (callback) => waiting.set(++requests, callback) && requests;
    page.cancelAnimationFrame = (request) => waiting.delete(request);
    const tick = (now) =>
      Array.from(waiting).forEach(([request, callback]) => waiting.delete(request) && callback(now));
    const hide = (value) => {
      Object.defineProperty(page.document, 'hidden', { value, configurable: true });
      page.document.dispatchEvent(new Event('visibilitychange'));
    };
    const steps = [];
    (await page.eval(`import('/demo/shell/loop.ts')`)).runFrames((seconds) => steps.push(seconds));
    [0, 10, 510].forEach(tick);
    hide(true);
    tick(600);
    hide(false);
    [9000, 9020].forEach(tick);
    frame.remove();
    return steps;
  });
  expect(seen).toEqual([0, 0.01, 1 / 30, 0, 0.02]);
});

test.each([false, true])('an orbit spins and a move glides only without reduced motion: %s', async (reduced) => {
  const seen = await inPage(async (matches) => {
    const { CameraRig, reducedMotion } = await load('/demo/shell/camera.ts');
    Object.defineProperty(reducedMotion, 'matches', { value: matches, configurable: true });
    const rig = new CameraRig({ spin: 1 }, { eye: [0, 0, 5], target: [0, 0, 0] });
    rig.update(0.03);
    const spun = rig.view.eye[0] !== 0;
    rig.goTo({ eye: [9, 0, 0], target: [0, 0, 0] });
    rig.update(0.03);
    delete reducedMotion.matches;
    return { spun, arrived: rig.view.eye[0] === 9 };
  }, reduced);
  expect(seen).toEqual({ spun: !reduced, arrived: reduced });
});

test('a dropped tree stands on its spot, whatever its unit and origin', () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const corner = fc.tuple(between(-200, 200), between(-200, 200), between(-200, 200));
  const property = fc.property(corner, between(0.1, 2000), between(0, 6), (min, height, yaw) => {
    const bounds = { min, max: [min[0] + height / 2, min[1] + height, min[2] + height / 2] };
    const spot = { position: [3, 1, -7], rotation: [0, yaw, 0], scale: 1 };
    const matrix = placementMatrix(fitOn([spot], bounds, { height: 10, width: 10 })[0]);
    const top = [min[0] + height / 4, min[1] + height, min[2] + height / 4, 1];
    const placed = [0, 1, 2].map((axis) => top.reduce((sum, value, i) => sum + value * matrix[4 * i + axis], 0));
    expect(kindOf(bounds)).toBe('tree');
    expect(placed).toEqual([3, 10.8, -7].map((value) => expect.closeTo(value)));
  });
  fc.assert(property, { seed: 1 });
});

test('a dropped .gltf finds its files however they are spelt, and names one that is missing', async () => {
  const gltf = new File([`\uFEFF{"buffers": [{"uri": "data/Ch%C3%AAne%201.BIN"}]}`], 'Tree.GLTF');
  const bytes = await modelBytes([new File(['bytes'], 'che\u0302ne 1.bin'), gltf]);
  const { uri } = JSON.parse(new TextDecoder().decode(bytes)).buffers[0];
  expect(await (await fetch(uri)).text()).toBe('bytes');
  await expect(modelBytes([gltf])).rejects.toThrow('Tree.GLTF needs Chêne 1.BIN');
  await expect(modelBytes([new File([''], 'tree.fbx')])).rejects.toThrow('tree.fbx is not a model');
});

import { expect, test } from 'vitest';
import { createView, Viewers } from '../../src/scene/viewers.ts';
import { readView } from './fake-host.ts';

/** Draws these cameras in turn. Gives the X of the viewer that each took in the last frame. */
function play(viewers, cameras, frames = 3) {
  let taken;
  for (let frame = 0; frame < frames; frame++) {
    taken = cameras.map((camera) => {
      const view = { ...createView(), camera };
      readView(view);
      const { derived = false, shareOfCanvas = 1, onCanvas = true, seesWorld = true } = camera;
      return viewers.assign({ camera, derived, shareOfCanvas, onCanvas }, view, seesWorld, 1).eye[0];
    });
  }
  return taken;
}

const at = (x, more = {}) => ({ eye: [x, 0, 0], ...more });

test.each([
  ['an overlay', { seesWorld: false }],
  ['a minimap', { shareOfCanvas: 0.05, zoom: 0 }],
  ['a rear-view picture', { shareOfCanvas: 0.1 }],
  ['a map in a texture', { onCanvas: false, zoom: 0 }],
  ['a mirror', { derived: true }],
])("%s shares the player's light, whichever draws first", (_, kind) => {
  for (const cameras of [
    [at(1), at(500, kind)],
    [at(500, kind), at(1)],
  ]) {
    const viewers = new Viewers();
    expect(play(viewers, cameras)).toEqual([1, 1]);
    expect(viewers.all).toHaveLength(1);
  }
});

test('a player drawn through post-processing outranks a minimap on the canvas', () => {
  const player = at(1, { onCanvas: false });
  expect(play(new Viewers(), [player, player, at(500, { shareOfCanvas: 0.05 })], 9)).toEqual([1, 1, 1]);
});

test('players get their own viewers when they part, and share one when they meet or leave', () => {
  const viewers = new Viewers();
  const players = [0, 1, 2].map((x) => at(x, { shareOfCanvas: 0.25 }));
  expect(play(viewers, players)).toEqual([0, 0, 0]);
  [players[1].eye[0], players[2].eye[0]] = [200, 201];
  expect(play(viewers, players)).toEqual([0, 200, 200]);
  players[2].eye[0] = 400;
  expect(play(viewers, players)).toEqual([0, 200, 400]);
  expect(play(viewers, [players[2]], 8)).toEqual([400]);
  expect(viewers.all).toHaveLength(1);
});

test('a cut to another camera moves the one viewer at once', async () => {
  const viewers = new Viewers();
  play(viewers, [at(1)]);
  await Promise.resolve();
  expect(play(viewers, [at(300)], 1)).toEqual([300]);
  expect(viewers.all).toHaveLength(1);
});

test('a player who joins never takes the place of the first, even for a frame', () => {
  const [viewers, first] = [new Viewers(), at(1)];
  play(viewers, [first]);
  play(viewers, [first, at(300)], 1);
  expect(viewers.all.map(({ eye }) => eye[0])).toEqual([1, 300]);
});

// Plays a list of edits and calls on a stage, for the property test.
import { addGround } from '../forest/scenes.ts';
import { addInstanced, leafMaterial, treeShapes } from './support.ts';

const OPTIONS = {
  lightForest: { quality: 'low' },
  softSun: { mapSize: 256, cascades: 2, distance: 30 },
  growMoss: { quality: 'low' },
  hangMoss: { quality: 'low', wind: 0 },
  plantForest: { quality: 'low', wind: 0, terrain: 0, viewDistance: 40 },
};

/** For each kind of thing, the way to add one. It gives the ways to place and to remove it. */
function kindsOn(stage) {
  const [{ crown, trunk }, leaves] = [treeShapes(), leafMaterial()];
  const bark = { name: 'bark', colour: [0.2, 0.12, 0.06] };
  const [stone, paint] = [{ name: 'rock', colour: 0.3 }, { colour: [0.3, 0.3, 0.5] }];
  const meshes = (y, ...descriptions) => {
    const parts = descriptions.map(([geometry, material]) => stage.add({ geometry, material }));
    return {
      place: ([x, z]) => parts.forEach((part) => part.position.set(x, y, z)),
      remove: () => parts.forEach((part) => stage.remove(part)),
    };
  };
  const saplings = new Map([[{}, [0, -14]]]);
  const fills = [addInstanced(stage, { ...crown }, leaves, 32), addInstanced(stage, { ...trunk }, bark, 32)];
  const refill = () => fills.forEach((fill) => fill([...saplings.values()]));
  refill();
  // The planted trees share their materials with all the others.
  const model = [stage.add({ geometry: crown, material: leaves }), stage.add({ geometry: trunk, material: bark })];
  for (const part of model) part.position.set(5, 0, -12);
  return {
    model,
    tree: () => meshes(0, [crown, leaves], [trunk, bark]),
    roof: () => meshes(3, [{ shape: 'box', size: [5, 0.3, 5] }, paint]),
    rock: () => meshes(0.3, [{ shape: 'sphere', radius: 1, segments: 6 }, stone]),
    sapling: (key = {}) => ({
      place: (spot) => (saplings.set(key, spot), refill()),
      remove: () => (saplings.delete(key), refill()),
    }),
  };
}

export async function replay(stage, actions, features) {
  addGround(stage, { name: 'ground', colour: [0.2, 0.15, 0.1] });
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  stage.setSun({ direction: [0.4, 1, 0.5], irradiance: 5 });
  stage.setCamera({ eye: [0, 4, 11], target: [0, 2, -3], fov: 1 });
  const kinds = kindsOn(stage);
  const trees = [{ model: kinds.model, perHectare: 40 }];
  const things = [];
  const calls = new Map();
  const call = (name) => stage.call(name, { ...OPTIONS[name], ...(name === 'plantForest' && { trees }) });
  await stage.draw();

  for (const { add, move, remove, toggle, spot, frames = 0, ms } of actions) {
    if (add) things.push(kinds[add]());
    if (spot) things.at(add ? -1 : move % things.length)?.place(spot);
    if (remove !== undefined) things.splice(remove % things.length, 1)[0]?.remove();
    // A call is not awaited, so the next edits land while it is under way.
    if (toggle && !calls.has(toggle)) calls.set(toggle, call(toggle));
    else if (toggle) {
      (await calls.get(toggle)).dispose();
      calls.delete(toggle);
    }
    for (let frame = 0; frame < frames; frame++) {
      stage.render();
      await new Promise((resolve) => setTimeout(resolve, ms / frames));
    }
  }

  const pictureWith = async (pending) => {
    const handles = await Promise.all(pending);
    await stage.draw();
    for (const handle of handles) await handle.settled();
    const picture = await stage.read();
    for (const handle of handles) handle.dispose();
    return picture;
  };
  const lived = await pictureWith(features.map((name) => calls.get(name) ?? call(name)));
  const disposed = await stage.read();
  const fresh = await pictureWith(features.map(call));
  const stock = await stage.read();
  return {
    livedAgainstFresh: lived.maxDifference(fresh),
    disposedAgainstStock: disposed.maxDifference(stock),
    freshAgainstStock: fresh.maxDifference(stock),
  };
}

/** Calls every other capability on a lit scene, whose one post becomes a forest. */
export async function callEverything(oldgrowth, scene, post, plank, options) {
  const low = { quality: 'low', ...options };
  post.material = await oldgrowth.barkMaterial({ species: 'red-alder', quality: 'low' });
  plank.material = oldgrowth.woodMaterial();
  const positions = [{ x: 3, z: 0 }];
  const stand = await oldgrowth.plantForest(scene, { ...low, trees: [{ model: post, positions }], viewDistance: 50 });
  await oldgrowth.growMoss(scene, { ...low, species: 'cushion', on: post.material });
  await oldgrowth.hangMoss(scene, low);
  await oldgrowth.softSun(scene, { ...low, mode: 'maps', mapSize: 128, cascades: 1 });
  if (stand.treesNear(0, 0, 9).length !== 1) throw new Error('nothing was planted');
}

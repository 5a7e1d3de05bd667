/** Opens stored files through the public interface, and measures what they draw. Loads in the page. */

/** A plant as the engine draws it, and then from its stored levels, at distances in its own heights. */
export async function drawLevels(stage, modelUrl, baked) {
  const { meshes, bounds } = await stage.addGltf(modelUrl);
  const height = bounds.max[1];
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  const [x, , z] = bounds.min.map((low, axis) => (low + bounds.max[axis]) / 2);
  const lookFrom = async (away) => {
    stage.setCamera({
      eye: [x, height / 2, z + away * height],
      target: [x, height / 2, z],
      fov: 1.3 / away,
      far: 1000,
    });
    return (await stage.read()).mean();
  };
  const whole = await lookFrom(8);
  // Levels are measured from the file's own origin.
  let [model] = meshes;
  while (model.parent && model.parent !== stage.scene) model = model.parent;
  const trees = [{ model, baked, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }] }];
  const stand = await stage.call('plantForest', {
    camera: stage.camera,
    quality: 'low',
    wind: 0,
    viewDistance: 1000,
    trees,
  });
  const views = [];
  for (const away of [1.8, 5, 30, 120]) {
    const [, green, , coverage] = await lookFrom(away);
    const { impostors } = stand.stats;
    views.push({
      coverage: coverage / whole[3],
      green: green / coverage / (whole[1] / whole[3]),
      impostors,
    });
  }
  stand.dispose();
  return views;
}

/** One sunlit trunk in each of these barks. */
export async function drawBarks(stage, barks) {
  const { barkMaterial } = await stage.oldgrowth;
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  stage.setSun({ direction: [0, 1, 1], irradiance: 2 });
  stage.setCamera({ eye: [0, 2, 10], target: [0, 2, 0], fov: 0.09 });
  const trunk = stage.add({ geometry: { shape: 'cylinder', radius: 0.6, height: 4 } });
  const pictures = [];
  for (const options of barks) {
    trunk.material = await barkMaterial({
      ...options,
      quality: 'medium',
      ...(stage.family === 'babylon' ? { scene: stage.scene } : { renderer: stage.renderer }),
    });
    pictures.push(await stage.read());
  }
  return pictures;
}

// Shared by the functions that the forest's tests run in a page.

export const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;

/** Black leaves, so that the sky on the floor is 2·E3(LAI / 2): a quarter at 1.83, and 3% at 5.17. */
export const canopy = (leafAreaIndex) => ({
  density: [1],
  columns: 1,
  min: [-300, -300],
  max: [300, 300],
  base: 5,
  top: 11,
  leafAreaIndex,
  leafColor: [0, 0, 0],
});

/** Green, and solid but for one column in `gapEvery`. */
export function leafMap(gapEvery = 8, size = 64) {
  const data = new Uint8Array(size * size * 4);
  for (let i = 0; i < size * size; i++) data.set([70, 140, 40, (i % size) % gapEvery ? 255 : 0], i * 4);
  return { data, width: size, height: size };
}

/** Scattered small blobs that cover about a quarter, which plain mips thin to nothing. */
export function sparseLeafMap(size = 256) {
  const data = new Uint8Array(size * size * 4);
  for (let i = 0; i < size * size; i++) {
    const blob = Math.sin(((i % size) >> 1) * 12.9898 + (Math.floor(i / size) >> 1) * 78.233) * 43758.5453;
    data.set([70, 140, 40, blob - Math.floor(blob) < 0.25 ? 255 : 0], i * 4);
  }
  return { data, width: size, height: size };
}

export const addGround = (stage, material = {}, size = 80) =>
  stage.add({ name: 'a', geometry: { shape: 'ground', size }, material: { colour: 0.2, specular: 0, ...material } });

/** A shrub of crossed, untagged, unnamed cards. */
export function addFern(stage, position = [0, 0, 0], scale = 1) {
  const instances = [0, 1, 2, 3].map((i) => ({ position: [0, 0.5, 0], rotation: [-0.5, 0.3 + i * 1.57, 0] }));
  const material = { map: leafMap(), alphaCutoff: 0.5, doubleSided: true, specular: 0 };
  return stage.add({ geometry: { shape: 'card', width: 1, height: 1 }, material, position, scale, instances });
}

/** Crowns of cards at 6 m, dense enough to shade the ground beneath. */
export function addGrove(stage, { position = [0, 0, 0], scale = 1, cards = 150 } = {}) {
  const instances = Array.from({ length: cards }, (_, i) => ({
    position: [(((i * 0.7549) % 1) - 0.5) * 14, 5 + (i % 5) * 0.5, (((i * 0.5698) % 1) - 0.5) * 14],
    rotation: [-1.3, i, 0],
  }));
  const material = { name: 'leaves', map: leafMap(), alphaCutoff: 0.5, doubleSided: true, specular: 0 };
  return stage.add({
    name: 'grove',
    geometry: { shape: 'card', width: 2.5, height: 2.5 },
    material,
    position,
    scale,
    instances,
  });
}

/** The luminance of whatever is at a point, seen from close by. */
export async function lookAt(stage, target, from = [0, 1.5, 0.2]) {
  stage.setCamera({ eye: target.map((at, axis) => at + from[axis]), target, fov: 0.1 });
  const mean = (await stage.read()).mean();
  return luminance(mean) / Math.max(mean[3], 1e-3);
}

/** A dim directional light and a spot on the camera, as a game makes before its sun. */
export async function addHeadlamp(stage) {
  if (stage.family === 'babylon') {
    const { DirectionalLight, Vector3 } = await load('@babylonjs/core');
    const fill = new DirectionalLight('fill', new Vector3(0, -1, 0), stage.scene);
    const lamp = new DirectionalLight('headlamp', new Vector3(0, 1, 0), stage.scene);
    lamp.parent = stage.camera;
    [fill.intensity, lamp.intensity] = [0.01, 10];
    return;
  }
  const { DirectionalLight } = await load('three');
  const lamp = new DirectionalLight(0xffffff, 10);
  stage.camera.add(lamp, lamp.target);
  stage.scene.add(new DirectionalLight(0xffffff, 0.01), stage.camera);
}

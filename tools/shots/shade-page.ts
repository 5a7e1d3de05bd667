/** Plants one of the shade scenes on a stage, and measures it. */
import { preset } from '../../bench/stand-scene.ts';
import { bark } from '../../demo/forest/materials.ts';
import { fitOn } from '../../demo/forest/own-model.ts';
import { litter } from '../../demo/forest/paint.ts';
import { seeded } from '../../demo/forest/random.ts';
import { surface } from '../../demo/stage/geometry.ts';
import type { Stage, Vec3 } from '../../demo/stage/index.ts';
import { compareShade, type Figures } from './shade-figures.ts';
import type { ShadeScene } from './shade-scenes.ts';

export type Shot = Omit<Figures, 'pictures'> & { pictures: Uint8Array[] };

const [RADIUS_METRES, CENTRE_Z] = [40, -16];
const [GROUND_METRES, TILE_METRES] = [600, 2.6];
const SKY_COLOUR: Vec3 = [0.45, 0.62, 0.85];

function spots(spacing: number): { position: Vec3; rotation: Vec3; scale: number }[] {
  const random = seeded(7);
  const all = [];
  for (let x = -RADIUS_METRES; x < RADIUS_METRES; x += spacing)
    for (let z = -RADIUS_METRES; z < RADIUS_METRES; z += spacing) {
      const position: Vec3 = [x + random(0, 0.7 * spacing), 0, z + CENTRE_Z + random(0, 0.7 * spacing)];
      all.push({ position, rotation: [0, random(0, 6.3), 0] as const, scale: random(0.8, 1.2) });
    }
  const blocksView = ([x, , z]: Vec3): boolean => Math.hypot(x, z + 2) < 4;
  return all.filter(
    ({ position }) => Math.hypot(position[0], position[2] - CENTRE_Z) < RADIUS_METRES && !blocksView(position),
  );
}

async function plant(stage: Stage, { tree, heightMetres, spacingMetres }: ShadeScene, file?: Uint8Array) {
  const instances = spots(spacingMetres);
  if ('file' in tree) {
    const model = await stage.addGltf(file!);
    return model.plant(fitOn(instances as never, model.bounds, { height: heightMetres, width: Infinity }));
  }
  const wood = await bark('bark', tree.bark, [1, 1, 1]);
  const { parts } = await preset(tree.preset, `${tree.leaf}_color.png`, heightMetres, wood);
  for (const part of parts) stage.add({ ...part, instances });
}

export async function shootShade(stage: Stage, scene: ShadeScene, file?: Uint8Array): Promise<Shot[]> {
  const { sky, fog } = scene;
  const ground = surface(1, 1, (u, v) => [(u - 0.5) * GROUND_METRES, 0, (v - 0.5) * GROUND_METRES]);
  const floor = stage.add({
    name: 'ground',
    geometry: { ...ground, uvs: Array.from(ground.uvs!, (value) => (value * GROUND_METRES) / TILE_METRES) },
    material: { map: litter(), colour: 0.55, roughness: 0.95 },
    castShadow: false,
  });
  await plant(stage, scene, file);
  stage.setSky(sky);
  stage.setBackground(fog?.colour ?? SKY_COLOUR);
  const figures = await compareShade(stage, {
    floor,
    sun: { ...scene.sun, shadow: { size: 2048, radius: RADIUS_METRES + 12, centre: [0, 5, CENTRE_Z], frozen: true } },
    inside: { eye: [0, 1.7, 0], target: [0, 2.6, -10], fov: 1 },
    outside: { eye: [0, 1.7, 70], target: [0, 1, 60], fov: 1 },
    toneMappings: [false, true],
    showFog: fog && ((shown) => stage.setFog({ ...fog, density: shown ? fog.density : 0 })),
  });
  return figures.map((it) => ({
    ...it,
    pictures: it.pictures.map(({ data }) => Uint8Array.from(data, (value) => Math.round(255 * value))),
  }));
}

/** What grows where: the options of `plantForest`, and the few things that are placed one by one. */
import type { BarkSpecies, PlantForestOptions, Spot } from 'oldgrowth/babylon';
import { foliage } from '../../forest/materials.ts';
import { litter, relief, sorrel } from '../../forest/paint.ts';
import { noise, smoothstep } from '../../forest/random.ts';
import { carpet } from '../../forest/undergrowth.ts';
import { log } from '../../forest/wood.ts';
import type { Geometry, MaterialDescription, MeshDescription, Stage } from '../../stage/index.ts';
import { above, fernBrake, floorTint, glade, groundHeight, offTrail, STUMP } from './land.ts';
import { deadLeaf, mapleSpray, needleSpray, swordFrond } from './leaves.ts';
import {
  conifer,
  fallenLeaves,
  fallenLimb,
  maple,
  sawnButt,
  stone,
  swordFern,
  vineMaple,
  type Plant,
} from './plants.ts';

/** A mesh that wears bark, on either engine. */
export interface Barked {
  mesh: { material: unknown };
  species: BarkSpecies;
}

export interface Planting {
  options: PlantForestOptions;
  barked: Barked[];
  /** Meshes that were cut too lately to bear much moss. */
  sawn: object[];
}

/** Through the mist nothing shows beyond this. */
const VIEW_METRES = 260;

export async function addModels(stage: Stage): Promise<Planting> {
  const barked: Barked[] = [];
  const addBarked = (species: BarkSpecies, description: MeshDescription) => {
    const mesh = stage.add(description);
    barked.push({ mesh, species });
    return mesh;
  };
  const tree = (name: string, { wood, leaves }: Plant, species: BarkSpecies, material: MaterialDescription) => [
    addBarked(species, { name: `${name} trunk`, geometry: wood }),
    stage.add({ name: `${name} crown`, geometry: leaves, material }),
  ];
  const herb = (geometry: Geometry, material: MaterialDescription) =>
    stage.add({ name: material.name, geometry, material });

  const needles = foliage('conifer needles', needleSpray(94), [0.85, 0.85, 0.85], 0.95);
  const leaves = foliage('maple leaves', mapleSpray(), [1, 1, 1], 1);
  const frond = foliage('sword fern', swordFrond(), [1, 1, 1], 0.85);
  const ferns = {
    perHectare: 3300,
    density: fernBrake,
    scale: [0.45, 1.4],
    lean: 0.25,
    followSlope: 0.4,
    range: 44,
  } as const;
  const floor = litter();
  const material = { name: 'forest floor', map: floor, normalMap: relief(floor, 2.5), roughness: 0.95 };
  const ground = { material: stage.material(material, true), tileMetres: 2.2, color: floorTint };

  const spruce = conifer({ seed: 3, height: 56, radius: 1.05, bare: 0.3, limbs: 76 });
  const fir = conifer({ seed: 8, height: 50, radius: 0.72, bare: 0.42, limbs: 64 });
  const hemlock = conifer({ seed: 5, height: 27, radius: 0.31, bare: 0.26, limbs: 56 });
  const sapling = conifer({ seed: 12, height: 6, radius: 0.055, bare: 0.14, limbs: 30 });
  const wooded = (verge: number) => (x: number, z: number) => offTrail(verge)(x, z) * (1 - glade(x, z));
  const unframed = (x: number, z: number) => smoothstep(9, 13, Math.hypot(x - 3, z - 9));

  addFallen(addBarked);
  const sawn = await addSawn(stage);
  const options: PlantForestOptions = {
    seed: 4,
    terrain: groundHeight,
    ground,
    viewDistance: VIEW_METRES,
    trees: [
      {
        model: tree('spruce', spruce, 'sitka-spruce', needles),
        perHectare: 22,
        density: wooded(5),
        positions: [{ x: 8.6, z: 4.5, yaw: 1, scale: 1.1 }],
        sink: 0.15,
      },
      {
        model: tree('fir', fir, 'douglas-fir', needles),
        perHectare: 42,
        density: wooded(4.5),
        scale: [0.7, 1.25],
        positions: [{ x: -1.6, z: 8.2, yaw: 2.2, scale: 1.4 }],
        sink: 0.15,
      },
      {
        model: tree('hemlock', hemlock, 'western-red-cedar', needles),
        perHectare: 70,
        density: (x, z) => wooded(3.5)(x, z) * unframed(x, z),
        scale: [0.6, 1.3],
        lean: 0.06,
      },
      {
        model: tree('maple', maple(7, 19, 0.52), 'bigleaf-maple', leaves),
        perHectare: 40,
        density: (x, z) => offTrail(4)(x, z) * glade(x, z) * smoothstep(28, 34, Math.hypot(x, z)),
        positions: [
          { x: 1.6, z: -6.5, yaw: -1.2, scale: 1 },
          { x: -8.5, z: -7, yaw: 1.7, scale: 1.1 },
          { x: -0.5, z: -21, yaw: 3.6, scale: 0.9 },
        ],
        sink: 0.1,
      },
      {
        model: tree('hemlock sapling', sapling, 'western-red-cedar', needles),
        perHectare: 110,
        density: (x, z) => offTrail(4)(x, z) * unframed(x, z) * (1 - 0.7 * glade(x, z)),
        positions: [0, 1, 2, 3].map(seedlingOnNurseLog),
        scale: [0.45, 1.6],
        lean: 0.08,
      },
      {
        model: tree('vine maple', vineMaple(2), 'bigleaf-maple', leaves),
        perHectare: 90,
        density: (x, z) => offTrail(4)(x, z) * unframed(x, z) * (0.35 + 0.65 * glade(x, z)),
        scale: [0.7, 1.3],
      },
    ],
    cover: [
      {
        ...ferns,
        model: herb(swordFern(1, 24, 1.45), frond),
        positions: [
          { x: 2.1, z: 12.4, scale: 1.1 },
          { x: 6.6, z: 12.6, scale: 1 },
        ],
      },
      { ...ferns, model: herb(swordFern(2, 17, 1.1), frond), positions: [{ x: 0.9, z: 11.3, scale: 1.3 }] },
      {
        model: tree('huckleberry', vineMaple(6), 'bigleaf-maple', leaves),
        perHectare: 260,
        density: (x, z) => offTrail(2.6)(x, z) * smoothstep(-0.2, 0.4, noise(x / 6 + 20, z / 6)),
        scale: [0.22, 0.45],
        followSlope: 0,
        range: 44,
      },
      {
        model: herb(stone(), { name: 'stone', colour: [0.11, 0.11, 0.1], normalMap: material.normalMap }),
        perHectare: 2500,
        density: (x, z) => offTrail(1)(x, z) * (1 - fernBrake(x, z)),
        scale: [0.25, 1.1],
        lean: 0.4,
        range: 20,
      },
      {
        model: herb(fallenLeaves(3), foliage('dead leaves', deadLeaf(), [0.7, 0.75, 0.7], 0.9)),
        perHectare: 5000,
        lean: 0,
        range: 13,
      },
      {
        model: herb(carpet(), foliage('sorrel leaves', sorrel(), [1, 1, 0.8], 0.95)),
        perHectare: 15_000,
        density: (x, z) => offTrail(1.05)(x, z) * smoothstep(-0.7, 0.2, noise(x / 2.2, z / 2.2 + 40)),
        scale: [0.6, 1],
        range: 16,
      },
      {
        model: addBarked('bigleaf-maple', { name: 'fallen limb bark', geometry: fallenLimb(6) }),
        perHectare: 600,
        scale: [0.3, 1.2],
        density: offTrail(0.9),
        range: 16,
      },
      {
        model: addBarked('douglas-fir', { name: 'log', geometry: log(9, 0.4) }),
        perHectare: 45,
        density: (x, z) => offTrail(8)(x, z) * unframed(x, z),
        scale: [0.5, 1.4],
        sink: -0.2,
      },
    ],
  };
  return { options, barked, sawn };
}

const NURSE_LOG = { position: above(-10, 2, 0.4), rotation: [0, 0.35, -0.02] } as const;

function seedlingOnNurseLog(index: number): Spot {
  const [[x, y, z], [, yaw], along] = [NURSE_LOG.position, NURSE_LOG.rotation, 5 - 2.3 * index];
  return { x: x + along * Math.cos(yaw), y: y + 0.4, z: z - along * Math.sin(yaw), scale: 0.25 + 0.2 * (index % 3) };
}

/** A nurse log, which is large enough to shade the floor and to carry ferns. */
function addFallen(addBarked: (species: BarkSpecies, description: MeshDescription) => unknown): void {
  addBarked('douglas-fir', { name: 'nurse log', geometry: log(13, 0.7), ...NURSE_LOG });
}

/** A stump, and a windfall that was cut where it blocked the trail. */
async function addSawn(stage: Stage): Promise<object[]> {
  const { woodMaterial, WOOD_FINISHES, WOOD_SPECIES } = await stage.oldgrowth;
  // Weather has sunk the soft wood of each year, so that wide rings stand out.
  const species = { ...WOOD_SPECIES['douglas-fir'], ringWidth: 0.014, latewood: '#7a5236', waviness: 1, streaks: 1 };
  const finish = { ...WOOD_FINISHES.raw, tint: '#7c6b52', weathering: 0.5, soak: 0.5, sawMarks: 0.6 };
  const material = woodMaterial({ species, finish, cut: 'log', axis: 'y', scene: stage.scene } as never);
  const meshes: MeshDescription[] = [
    {
      name: 'stump',
      geometry: sawnButt(0.5, 0.8, 4),
      position: above(STUMP.x, STUMP.z, -0.08),
      rotation: [0.07, 0, 0.05],
    },
    { name: 'sawn log', geometry: sawnButt(0.5, 7, 9), position: above(8.2, -0.9, 0.5), rotation: [1.53, -0.82, 0] },
  ];
  return meshes.map((mesh) => Object.assign(stage.add(mesh), { material }));
}

import type { BarkMaps, BarkOptions, BarkSpecies } from '../../src/features/bark/public.ts';
import { daylight, lighter } from '../forest/daylight.ts';
import { photographUrl } from '../forest/materials.ts';
import type { NamedView, Page } from '../shell/page.ts';
import type { Stage } from '../stage/index.ts';
import { growGrove, PAIR, type Bark } from './trunks/grove.ts';

interface Handle {
  set(values: object): void;
}

interface Forest {
  weather: Handle;
  settled(): Promise<void>;
}

/** Meshes of either engine. */
interface Drawn {
  material: { dispose(): void };
  layerMask?: number;
  layers?: { mask: number };
}

const SPECIES: BarkSpecies[] = [
  'douglas-fir',
  'sitka-spruce',
  'western-red-cedar',
  'red-alder',
  'bigleaf-maple',
  'oak',
  'birch',
  'pine',
];
const SCANS = ['oak', 'willow', 'pine', 'birch'];
const WET = { wetness: 1, cloud: 0.8 };

const percent = (share: number) => `${Math.round(100 * share)}%`;

/** From `metres` in front of the bark. By default on the generated tree, where the split runs down its middle. */
function facing(metres: number, settings: NamedView['settings'] = {}, x = PAIR.apart / 2): NamedView {
  const lift = 0.12 * Math.max(0, metres - 2);
  return {
    eye: [x, 1.7, -PAIR.radius - metres],
    target: [x, 1.7 + lift, -PAIR.radius],
    fov: 0.75,
    near: 0.05,
    settings,
  };
}

function scanMaps(name: string): BarkMaps {
  const [color, normal, roughness, occlusion] = ['color', 'normal', 'roughness', 'ao'].map((map) =>
    photographUrl(`${name}_${map}_1k.jpg`),
  );
  return { color, normal, roughness, occlusion };
}

/** Layers hide a mesh from the camera alone, so the light field stays as it is. */
function show(meshes: Iterable<Drawn>, shown: boolean): void {
  for (const mesh of meshes) {
    if (mesh.layers) mesh.layers.mask = Number(shown);
    else mesh.layerMask = Number(shown);
  }
}

/** Returns the function that gives meshes a new bark, and frees their last. */
function dresser(stage: Stage, meshes: Drawn[]): (options: BarkOptions) => Promise<void> {
  let worn: Drawn['material'] | undefined;
  return async (options) => {
    const material = await (await stage.oldgrowth).barkMaterial(options);
    for (const mesh of meshes) mesh.material = material;
    worn?.dispose();
    worn = material;
  };
}

export default {
  views: {
    '1.5m': facing(1.5),
    '0.3m': facing(0.3),
    '15m': facing(15),
    '1.5m-wet': facing(1.5, WET),
    '0.3m-wet': facing(0.3, WET),
    '15m-wet': facing(15, WET),
    'beside-a-scan': facing(1.5, { split: 0, age: 0 }, 0),
  },

  async build({ stage, panel, compare, status }) {
    status('Growing the trees…');
    // Each trunk stands twice, once in its stock material and once in ours.
    const stock = new Set<Drawn>();
    const ours = new Map<Drawn, Bark>();
    for (const description of await growGrove()) {
      const mesh = stage.add(description) as Drawn;
      if (!description.bark) continue;
      stock.add(mesh);
      ours.set(stage.add(description) as Drawn, description.bark);
    }
    const dress = (bark: Bark) =>
      dresser(
        stage,
        [...ours.keys()].filter((mesh) => ours.get(mesh) === bark),
      );
    const [generated, scanned] = [dress('generated'), dress('scanned')];
    status('Making bark…');
    for (const species of SPECIES)
      if ([...ours.values()].includes(species)) await dress(species)({ species, quality: 'medium' });

    const choice = { species: SPECIES[0], scan: SCANS[0], quality: 'medium' as BarkOptions['quality'] };
    const redress = async (change: Partial<typeof choice>) => {
      const { species, scan, quality } = Object.assign(choice, change);
      await Promise.all([generated({ species, quality }), scanned({ maps: scanMaps(scan), quality })]);
    };
    panel.select('species', 'Generated bark (left)', SPECIES, (species) => redress({ species }));
    panel.select('scan', 'Scanned bark (right)', SCANS, (scan) => redress({ scan }));
    panel.select('quality', 'Bark quality', ['medium', 'high', 'low'], (quality) => redress({ quality }));

    stage.setToneMapping(true, 1.1);
    const setDaylight = lighter(stage, { size: 2048, radius: 40, frozen: true });
    const share = { min: 0, max: 1, value: 0, format: percent };
    panel.slider('cloud', 'Cloud', share, (cloud) => setDaylight(daylight({ hour: 14.2, cloud })));
    await panel.idle();

    status('Lighting the forest…');
    const forest = await stage.call<Forest>('lightForest');
    const on = (mesh: Drawn) => (stock.has(mesh) ? false : undefined);
    const mosses = [await stage.call<Handle>('growMoss', { on }), await stage.call<Handle>('hangMoss', { on })];
    const growth = { age: 0.4, climate: 0.5 };
    const grow = (values: object) => mosses.forEach((moss) => moss.set(values));
    panel.slider('age', 'Age', { ...share, value: growth.age }, (age) => grow(Object.assign(growth, { age })));
    panel.slider('climate', 'Climate', { ...share, value: growth.climate }, (climate) =>
      grow(Object.assign(growth, { climate })),
    );
    panel.slider('wetness', 'Wetness', share, (wetness) => forest.weather.set({ wetness }));

    show(stock, false);
    compare((isOurs) => {
      show(stock, !isOurs);
      show(ours.keys(), isOurs);
      grow(isOurs ? growth : { age: 0 });
    });
    return { settled: () => forest.settled() };
  },
} satisfies Page;

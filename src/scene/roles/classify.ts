/** Works out what each material of a scene is, from its names, colour, alpha, shape and neighbours. */
import type { Look, MeshPart } from '../../core/part.ts';
import { measurePart, type PartMeasure } from './measure.ts';

export { measurePart, type PartMeasure };

/** `plant` is one material for both trunk and foliage. */
export type Role = 'leaf' | 'bark' | 'wood' | 'plant' | 'ground' | 'metal' | 'water' | 'glass' | 'sky' | 'other';

export const isPlant = (role: Role): boolean => role === 'leaf' || role === 'bark' || role === 'plant';

export interface Classification {
  role: Role;
  /** The evidence, in a few words. */
  reason: string;
  /** Open cards or sheets, as against a closed solid such as a low-poly crown. */
  thin: boolean;
}

/** The first match wins, so that "ironwood bark" is bark and "gold leaf" is metal. Each starts at a word's start. */
const WORDS = Object.entries({
  bark: 'bark|trunk|stump|stems?_|logs?_|roots_|rinde|stamm|ecorce|tronc|cortez|kora_|кора|ствол|树皮|树干|樹皮|幹',
  metal:
    'metal_|steel|iron_|gold_|silver_(?!birch|fir|maple)|brass_|bronze|copper_(?!beech)|chrome|alumin|rust_|rusty|nails?_|металл|金属',
  leaf: 'leaf|leaves|foliage|needle|frond|fern|grass|ivy|petal|flower|canopy|blatt|laub|feuill|hoja|folha|fogli|lisce|лист|хвоя|трава|叶|葉',
  wood: '[a-z]*wood|plank|timber|veneer|holz|bois|madei?ra|legno|drvo|木',
  sky: 'sky|himmel|ciel|небо',
  water: 'water|ocean|lake|river_(?!rock|stone|bed)|pond_|wasser|eau_|agua|вода',
  glass: 'glass|window',
  ground: 'ground|terrain|soil|dirt|boden|suelo|земля|地面',
  other:
    'fence|chain|hair|fur_|decal|cloth|fabric|car_|paint_|plastic|stone|rock|brick|concrete|wall|roof|skin|leather|pot_',
  plant: '[a-z]*tree(?!t)|plant|bush|shrub|palm|branch|twig|pine|oak|birch|spruce|fir_|baum|arbre|arbol|дерево|树',
}).map(([role, words]) => [role as Role, new RegExp(`(^|[^a-zа-я])(${words})`)] as const);

/** The role that a name suggests, if any. */
export function roleNamed(name: string): Role | undefined {
  const words = `${name}_`
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
    .toLowerCase()
    .replace(/\P{L}+/gu, '_')
    .replace(/metal_rough|rough_metal/g, '');
  return WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

const isCutOut = (m: PartMeasure): boolean => m.coverage < 0.93;
const isThin = (m: PartMeasure): boolean => isCutOut(m) || m.sheet > 0.6;
const heightOf = (m: PartMeasure): number => m.high[1] - m.low[1];

const offCentre = (a: PartMeasure, b: PartMeasure, axis: number): number =>
  Math.abs(a.low[axis] + a.high[axis] - b.low[axis] - b.high[axis]) / 2;

/** Whether `stem` rises from a narrow foot into `crown`. */
function carries(stem: PartMeasure, crown: PartMeasure): boolean {
  if (!(Math.max(offCentre(stem, crown, 0), offCentre(stem, crown, 2)) < 0.35 * crown.width)) return false;
  const height = heightOf(stem);
  // Merged forests have no single foot: there the two must cover the same ground.
  const grove = stem.width > 2 * height && stem.level < 0.45 && stem.boxy < 0.5 && crown.boxy < 0.5 && stem.brown > 0.5;
  // Nor has a bush or a fir, but its limbs are thin tubes, of any colour, that fill little of their bounds.
  const sparse = (16 * stem.area) / stem.part.transforms.length < 1.2 * stem.width * height;
  const twigs = sparse && stem.sheet < 0.2 && stem.boxy < 0.3 && isCutOut(crown);
  return (
    stem.part.look !== crown.part.look &&
    stem.sheet < 0.6 &&
    (twigs || (!(stem.green > 0.8) && (stem.footWidth < Math.min(0.55 * crown.width, height) || grove))) &&
    stem.low[1] <= crown.low[1] + 0.1 * height &&
    stem.high[1] > crown.low[1] - 0.1 * height &&
    stem.high[1] < crown.high[1] + 0.1 * height &&
    crown.width < 6 * Math.max(height, stem.width)
  );
}

const nameOf = ({ part: { look, name } }: PartMeasure): Role | undefined => {
  const named = [look.name, ...look.textureNames].map(roleNamed).filter(Boolean);
  // A mesh's name often covers all its materials, so it counts last.
  return named.find((role) => role !== 'plant') ?? named[0] ?? roleNamed(name);
};

/** Green says more than a name such as "roof". A crown of another colour needs cards, or to be round on a brown stem. */
function isCrown(m: PartMeasure, stems: PartMeasure[], named: (m: PartMeasure) => Role | undefined): boolean {
  const name = named(m) ?? 'plant';
  const { metalness, roughness } = m.part.look;
  const round = m.boxy < 0.3;
  const green = m.green > 0.5;
  const autumn = name === 'plant' && (isCutOut(m) || (round && (metalness < 0.5 || roughness > 0.5)));
  const clearly = name === 'leaf' || isCutOut(m) || (green && round);
  return (
    (name === 'leaf' || autumn || (green && !/bark|wood|metal/.test(name))) &&
    stems.some((stem) => carries(stem, m) && (clearly || stem.brown > 0.5 || named(stem)))
  );
}

/**
 * Classifies parts that were measured one by one, so that a caller can yield between them.
 * `hung` looks may be anywhere in the air, and so say nothing of what lies under them.
 */
export function classifyMeasured(
  measures: readonly PartMeasure[],
  hung: readonly Look[] = [],
): Map<Look, Classification> {
  // Each material is judged by its largest part, and compared with a few of every other's.
  const byLook = new Map<Look, PartMeasure[]>();
  for (const m of measures.toSorted((a, b) => b.area - a.area)) {
    const kept = byLook.get(m.part.look) ?? [];
    if (kept.length < 32) byLook.set(m.part.look, [...kept, m]);
  }
  const all = [...byLook.values()].flat();
  const names = new Map([...byLook].map(([look, [m]]) => [look, nameOf(m)]));
  const named = (m: PartMeasure): Role | undefined => names.get(m.part.look);
  const stems = all.filter((m) => /bark|wood|plant/.test(named(m) ?? 'plant'));
  const crowns = all.filter((m) => isCrown(m, stems, named));

  const judge = (own: PartMeasure[]): [Role, string] => {
    const [m] = own;
    const { look, transforms } = m.part;
    const name = named(m);
    const height = heightOf(m);
    const cutOut = isCutOut(m);
    // In a scene in centimetres, one leaf card is as wide as a field.
    const card = cutOut && look.alphaMode === 'mask';
    const green = m.green > 0.5;
    const count = (test: (other: PartMeasure) => boolean): number =>
      all.filter((other) => other.part.look !== look && !hung.includes(other.part.look) && test(other)).length;

    const shell = m.width > (look.unlit ? 40 : 400) && height > m.width / 3 && m.planar < 0.6 && !cutOut && !green;
    if (shell && !/leaf|bark|plant/.test(name!) && !count((other) => other.high[1] > m.high[1]))
      return ['sky', 'a shell around the scene'];

    // What is blended and unlit is an effect: mist, rain or flame.
    const faint = look.alphaMode === 'blend' && (look.opacity < 0.9 || look.unlit);
    const clear = look.refractive || (faint && !cutOut && !green);
    // A terrain faces one way; a slab has a top and a bottom.
    if (m.level > 0.7 && height < m.width / (m.planar > 0.65 ? 2 : m.boxy > 0.9 ? 10 : Infinity) && m.width > 3) {
      if (height < m.width / 20 && !name && (clear || look.roughness < 0.15)) return ['water', 'a level, smooth sheet'];
      const foot = m.low[1] - m.width / 20;
      const bears =
        count((other) => other.low[1] >= foot && other.width < m.width) >
        count((other) => other.high[1] < m.high[1] && other.low[1] < foot);
      if ((m.width > 20 ? !card : !cutOut && bears) && !/water|wood|metal|glass|sky/.test(name!))
        return ['ground', 'a wide sheet under the scene'];
    }

    if (own.some((part) => crowns.includes(part))) return ['leaf', 'a crown on a stem'];
    if (name === 'leaf') return [name, 'its name'];
    if (m.green > 0.15 && m.green < 0.97 && m.greenRise > 0.15 && (name === 'plant' || (!name && m.boxy < 0.4)))
      return ['plant', 'green above, a stem below'];
    if (stems.includes(m) && own.some((stem) => crowns.some((crown) => carries(stem, crown))))
      return ['bark', 'a stem under a crown'];
    if (name && name !== 'plant') return [name, 'its name'];

    // One flat green sheet is a poster or a decal, unless it is cut out and meant to be seen from behind.
    const lone = !(card && look.doubleSided) && m.planar > 0.9 && transforms.length < 64 && own.length < 4;
    if (isThin(m) && (name ? cutOut || green : green && !lone && (cutOut || m.boxy < 0.5)))
      return ['leaf', 'green or cut-out cards'];
    if (name) return [m.green > 0.15 ? name : 'bark', 'its name'];
    if (clear) return ['glass', 'see-through'];
    if (look.roughness > 0.5 && m.green > 0.9 && m.boxy < 0.25 && !lone) return ['leaf', 'a rough green mound'];
    // Copper and gold are brown too, but far brighter and smoother than wood.
    const woody = m.brown > 0.6 && m.luminance < 0.35 && (look.metalness < 0.5 || look.roughness > 0.7);
    if (woody && !cutOut && m.planar < 0.9 && (look.image || m.footWidth < height / 3))
      return [m.boxy > 0.5 ? 'wood' : 'bark', 'rough and brown'];
    return look.metalness > 0.5 ? ['metal', 'metallic, with no sign of a plant'] : ['other', 'no sign of a plant'];
  };

  return new Map(
    [...byLook].map(([look, own]) => {
      const [role, reason] = judge(own);
      return [look, { role, reason, thin: isThin(own[0]) }];
    }),
  );
}

export function classifyParts(parts: readonly MeshPart[]): Map<Look, Classification> {
  return classifyMeasured(parts.map(measurePart));
}

/** For each role that is never metal: the least roughness that it has when dry, and a typical one. */
const ROUGHNESS: Partial<Record<Role, [least: number, typical: number]>> = {
  bark: [0.45, 0.85],
  plant: [0.4, 0.75],
  leaf: [0.33, 0.55], // waxy leaves scan at about 0.35
  wood: [0.1, 0.5], // varnish is smooth, but no mirror
  ground: [0.3, 0.9],
};

/** The values that a plant's material should have in place of metallic or mirror-smooth ones. Empty if it is sound. */
export function repairsFor(
  role: Role,
  look: Pick<Look, 'metalness' | 'roughness' | 'hasMetalParts'>,
): { metalness?: number; roughness?: number } {
  const range = ROUGHNESS[role];
  return {
    // JPEG noise leaves a black metalness map a little above 0.
    ...(range && look.metalness > 0.05 && !look.hasMetalParts && { metalness: 0 }),
    ...(range && look.roughness < range[0] && { roughness: range[1] }),
  };
}

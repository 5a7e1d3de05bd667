/** What a name suggests. It is one vote: a car has a trunk, and a door has a leaf. */
import type { MeshPart } from '../../core/part.ts';
import { isPlant, type Role } from './role.ts';

/**
 * The first match wins, so that "ironwood bark" is bark and "gold leaf" is metal. Each starts at a word's start.
 * "Stem" is not here: more bicycles, glasses and machines have one than trees do.
 */
const WORDS: readonly (readonly [Role, string])[] = [
  ['bark', '[a-z]*bark|trunk|stump|logs?_|roots_|rinde|stamm|ecorce|tronc|cortez|kora_|кора|ствол|树皮|树干|樹皮|幹'],
  [
    'metal',
    'metal_|steel|iron_|gold_|silver_(?!birch|fir|maple)|brass_|bronze|copper_(?!beech)|chrome|alumin|rust_|rusty|nails?_|металл|金属',
  ],
  [
    'leaf',
    '[a-z]*leaf|[a-z]*leaves|leave|foliage|foilage|needle|frond|fern|grass|ivy|petal|flower(?!_?(shop|pot))|blossom|canopy|reeds?_|clover|vines?_|blatt|laub|feuill|hoja|folha|fogli|lisce|лист|хвоя|трава|叶|葉',
  ],
  ['wood', '[a-z]*wood|plank|timber|veneer|holz|bois|madei?ra|legno|drvo|木'],
  ['sky', 'sky(?!scraper|light)|himmel|ciel|небо'],
  ['water', 'water(?!melon|ing|mill)|ocean|lake|river_(?!rock|stone|bed)|pond_|wasser|eau_|agua|вода'],
  ['glass', 'glass|window|bottle'],
  ['ground', 'ground|terrain|soil|dirt|boden|suelo|земля|地面'],
  [
    'other',
    'fence|chain|hair|fur_|decal|cloth|fabric|car_|paint_|plastic|brick|concrete|wall|roof|skin|leather|pot_|vase|planter',
  ],
  ['rock', 'rocks?_|rocky|stones?_|boulder|cliff|granite|fels|stein|roche|roca_|pedra|камень|скал|岩'],
  [
    'plant',
    '[a-z]*tree(?!t)|plant|bush|shrub|hedge_|cact(us|i)|palm|branch|twig|pine(?!apple)|oak|birch|spruce|fir_|maple|willow|cedar|poplar|aspen|beech|cypress|acacia|sakura|bamboo|conifer|vegetat|baum|arbre|arbol|дерево|树',
  ],
];

const PATTERNS = WORDS.map(([role, words]) => [role, new RegExp(`(^|[^a-zа-я])(${words})`)] as const);

const wordsOf = (name: string): string =>
  `${name}_`
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
    .toLowerCase()
    .replace(/\P{L}+/gu, '_')
    .replace(/metal_rough|rough_metal/g, '');

/** The role that a name suggests, if any. */
export function roleNamed(name: string): Role | undefined {
  const words = wordsOf(name);
  return PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** "Tree wood" names wood, but not the wood of a table. */
export function isNamedAsPlant({ look, name }: MeshPart): boolean {
  const words = wordsOf([look.name, ...look.textureNames, name].join(' '));
  return PATTERNS.some(([role, pattern]) => isPlant(role) && pattern.test(words));
}

/** The one vote of all a part's names. A mesh's name often covers several materials, so it counts last. */
export function voteOfNames({ look, name }: MeshPart): Role | undefined {
  const votes = [look.name, ...look.textureNames].map(roleNamed).filter(Boolean);
  const own = votes.find((role) => role !== 'plant') ?? votes[0];
  const mesh = roleNamed(name);
  // Kits reuse a material for its colour, so a bottle's may be called wood. The two names then cancel.
  if ((mesh === 'glass' || mesh === 'metal') && (own === 'wood' || own === 'bark' || own === 'leaf')) return undefined;
  return own ?? mesh;
}

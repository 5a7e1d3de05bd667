/** Turns plantForest's options into woods, and into the levels of each kind. It leaves the scene as it is. */
import { ChoreWorker } from '../../core/chores.ts';
import { breathe, inSlices } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { TALLEST_PLANT_METRES } from '../../core/units.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { decodeLevels, type Levels } from './baked.ts';
import { STAND_CHORES } from './chores.ts';
import type { StandEngine } from './engine.ts';
import { impostorTexelsFor } from './impostor-bake.ts';
import { findingRepeated, ModelReader, sourcesOf, type ModelPart, type Source } from './models.ts';
import { checkSpot, DEFAULT_VIEW_METRES, perHectareOf, type CoverOptions, type PlantForestOptions } from './options.ts';
import type { Habit } from './scatter.ts';
import { extentOf } from './shape.ts';
import { mapDensity, meshHeights, type HeightAt } from './terrain.ts';
import { coveredWidths, measureTrunk } from './trunk.ts';
import { Woods } from './woods.ts';
// oxlint-disable-next-line import/default -- the bundler supplies it
import InlineWorker from './worker.ts?worker&inline';

const worker = /* @__PURE__ */ new ChoreWorker(STAND_CHORES, InlineWorker);

export interface PreparedKind {
  parts: ModelPart[];
  /** The user's coarser models. */
  own: ModelPart[][];
  levels: Levels;
  habit: Habit;
  /** What `coveredWidths` measured. */
  widths: Float32Array;
  range: number;
}

export interface Prepared {
  woods: Woods;
  trees: PreparedKind[];
  cover: PreparedKind[];
  /** The user's meshes that the stand draws in their stead. */
  replaced: Set<object>;
}

interface Wanted {
  name: string;
  options: Omit<CoverOptions, 'model'>;
  sources: Source[];
  perHectare: number;
  matrices?: Float32Array;
}

/** Ground cover of up to this size is gone by this distance. Larger things, such as logs, last longer. */
const [SMALL_METRES, COVER_METRES, FARTHEST_COVER_METRES] = [2.5, 25, 60];

async function bytesOf(
  baked: NonNullable<CoverOptions['baked']>,
  name: string,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  if (typeof baked !== 'string' && !(baked instanceof URL)) return new Uint8Array(baked);
  const response = await fetch(baked, { signal }).catch(() => signal?.throwIfAborted());
  if (!response?.ok)
    throw new Error(`plantForest: ${name}, ${baked}, did not load (${response?.status ?? 'no answer'}).`);
  return new Uint8Array(await response.arrayBuffer());
}

function heightsOf(
  engine: StandEngine,
  terrain: PlantForestOptions['terrain'],
  materials: readonly SurveyedMaterial[],
): HeightAt | undefined {
  if (typeof terrain === 'function') return terrain as HeightAt;
  if (typeof terrain === 'number') return () => terrain;
  if (terrain) return meshHeights(sourcesOf(engine, terrain, 'terrain', false));
  const ground = materials
    .flatMap(({ role, placements }) => (role === 'ground' ? placements : []))
    .filter(({ visible, fault, transforms }) => visible && !fault && transforms.length);
  return ground.length ? meshHeights(ground) : undefined;
}

/** `materials` is the scene's survey, which is needed only where `trees` or `terrain` is left out. */
export async function prepare(
  engine: StandEngine,
  options: PlantForestOptions,
  materials: readonly SurveyedMaterial[],
): Promise<Prepared> {
  const { signal, seed = 0, quality = engine.host.context.tier, viewDistance = DEFAULT_VIEW_METRES } = options;
  const replaced = new Set<object>();
  const take = (model: object, name: string): Source[] => {
    const sources = sourcesOf(engine, model, name, true);
    for (const { mesh } of sources) replaced.add(mesh);
    return sources;
  };
  const listed = (list: 'trees' | 'cover'): Wanted[] => {
    const kinds = options[list] ?? [];
    const counts = perHectareOf(list, kinds);
    return kinds.map((kind, i) => ({
      name: `${list}[${i}]`,
      options: kind,
      sources: take(kind.model, `${list}[${i}].model`),
      perHectare: counts[i],
    }));
  };
  const wantedCover = listed('cover');
  const found = options.trees
    ? []
    : (await inSlices(findingRepeated(materials))).filter(({ meshes }) => !meshes.some((mesh) => replaced.has(mesh)));
  for (const mesh of found.flatMap(({ meshes }) => meshes)) replaced.add(mesh);
  const wantedTrees: Wanted[] = [
    ...listed('trees'),
    ...found.map((plant) => ({
      ...plant,
      name: 'a plant of the scene',
      options: { scale: [1, 1] as const },
      perHectare: 0,
    })),
  ];
  if (!wantedTrees.length && !wantedCover.length && !options.ground)
    throw new Error(
      'plantForest: there is nothing to plant. Pass trees: [{ model }], or call it on a scene that repeats a tree.',
    );
  const heightAt = heightsOf(engine, options.terrain, materials);

  const reader = new ModelReader(engine);
  let done = 0;
  const prepareKind = async (
    { name, options: kind, sources, perHectare }: Wanted,
    isTree: boolean,
  ): Promise<PreparedKind> => {
    await breathe();
    const parts = await reader.read(sources, `${name}.model`);
    await breathe();
    const own = await Promise.all(
      (kind.levels ?? []).map((model, i) => reader.read(take(model, `${name}.levels[${i}]`), `${name}.levels[${i}]`)),
    );
    const { scale = [0.8, 1.2], lean = isTree ? 0.02 : 0.1, sink = 0, followSlope = 1, light = [0, 1], density } = kind;
    const extent = extentOf(parts);
    const size = (extent.size * (scale[0] + scale[1])) / 2;
    if (perHectare && size > TALLEST_PLANT_METRES)
      throw new RangeError(
        `plantForest: ${name} is ${Math.round(size)} m across. Units are metres, so scale the model or give it a scale.`,
      );
    const texels = isTree ? impostorTexelsFor(size, quality === 'auto' ? 'medium' : quality) : 0;
    const plain = parts.map(({ geometry, normals, look, leafy, role }) => ({ geometry, normals, look, leafy, role }));
    const levels: Levels = kind.baked
      ? await decodeLevels(await bytesOf(kind.baked, `${name}.baked`, signal), parts, `${name}.baked`)
      : { recipes: await worker.run('makeLevels', plain), mirror: 1 };
    levels.impostor = texels ? (levels.impostor ?? (await worker.run('bakeImpostor', plain, texels))) : undefined;
    signal?.throwIfAborted();
    options.onProgress?.(++done / (wantedTrees.length + wantedCover.length));
    const habit = {
      extent,
      trunk: await inSlices(measureTrunk(parts, extent)),
      perHectare,
      scale,
      lean,
      sink,
      light,
      density: typeof density === 'object' ? mapDensity(density) : density,
      followSlope: isTree ? 0 : followSlope,
    };
    const coverRange = kind.range ?? Math.min(COVER_METRES * Math.max(size / SMALL_METRES, 1), FARTHEST_COVER_METRES);
    const widths = await inSlices(coveredWidths(parts, extent));
    return { parts, own, levels, habit, widths, range: isTree ? viewDistance : Math.min(coverRange, viewDistance) };
  };
  const [trees, cover]: PreparedKind[][] = [[], []];
  for (const wanted of wantedTrees) trees.push(await prepareKind(wanted, true));
  for (const wanted of wantedCover) cover.push(await prepareKind(wanted, false));

  const woods = new Woods({
    trees: trees.map(({ habit }) => habit),
    cover: cover.map(({ habit }) => habit),
    heightAt: heightAt ?? (() => 0),
    hasFloor: !!heightAt,
    seed,
    viewMetres: viewDistance,
    coverMetres: Math.max(0, ...cover.map(({ range }) => range)),
  });
  for (const [scatter, kinds] of [
    [woods.treeScatter, wantedTrees],
    [woods.coverScatter, wantedCover],
  ] as const) {
    for (const [kind, { name, options, matrices = new Float32Array() }] of kinds.entries()) {
      const listMatrix = (i: number): void => scatter.list(kind, [...matrices.subarray(16 * i, 16 * i + 16)]);
      await inSlices(eachIndex(matrices.length / 16, listMatrix));
      await inSlices(
        eachItem(options.positions ?? [], (spot, i) => {
          const matrix = scatter.matrixAt(kind, checkSpot(name, spot));
          if (!matrix) throw new RangeError(`plantForest: ${name}.positions[${i}] is off the terrain. Give it a y.`);
          scatter.list(kind, matrix);
        }),
      );
    }
  }
  await breathe();
  return { woods, trees, cover, replaced };
}

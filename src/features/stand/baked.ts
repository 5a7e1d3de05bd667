/** The file of a plant's levels and impostor that `oldgrowth pack --levels` writes. */
import type { Impostor } from './impostor-bake.ts';
import { extentOf, reversed, type PlantPart, type Recipe } from './shape.ts';

export interface Levels {
  /** For each level, one for each part. */
  recipes: Recipe[][];
  impostor?: Impostor;
  /** −1 if the impostor shows the plant's mirror image. */
  mirror: number;
}

interface Header {
  format: string;
  /** What each part is known by. */
  parts: Mark[];
  size: number;
  levels: Pick<Levels, 'recipes' | 'impostor'>;
}

interface Mark {
  vertices: number;
  indices: number;
  /** A few of its vertices. */
  samples: number[];
}

const FORMAT = 'oldgrowth levels 1';
const ARRAYS = { Float32Array, Uint32Array, Uint8Array };
const SAMPLES = 16;

function markOf({ geometry: { positions, indices } }: PlantPart): Mark {
  const vertices = positions.length / 3;
  const samples = Array.from(
    { length: 3 * SAMPLES },
    (_, i) => positions[3 * Math.floor((Math.floor(i / 3) * vertices) / SAMPLES) + (i % 3)],
  );
  return { vertices, indices: indices.length, samples };
}

const through = async (bytes: Blob, stream: GenericTransformStream): Promise<ArrayBuffer> =>
  new Response(bytes.stream().pipeThrough(stream)).arrayBuffer();

/** Gzip of a length, that much JSON, and the arrays that the JSON points to. */
export async function encodeLevels(parts: readonly PlantPart[], { recipes, impostor }: Levels): Promise<Uint8Array> {
  const arrays: Uint8Array<ArrayBuffer>[] = [];
  let offset = 0;
  const header: Header = {
    format: FORMAT,
    parts: parts.map(markOf),
    size: extentOf(parts).size,
    levels: { recipes, impostor },
  };
  const json = new TextEncoder().encode(
    JSON.stringify(header, (_, value) => {
      if (!ArrayBuffer.isView(value)) return value;
      arrays.push(new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength));
      return { array: value.constructor.name, from: offset, to: (offset += value.byteLength) };
    }),
  );
  return new Uint8Array(
    await through(new Blob([Uint32Array.of(json.length), json, ...arrays]), new CompressionStream('gzip')),
  );
}

async function readHeader(bytes: Uint8Array): Promise<Header> {
  const all = await through(new Blob([bytes as Uint8Array<ArrayBuffer>]), new DecompressionStream('gzip'));
  const start = 4 + new DataView(all).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(all.slice(4, start)), (_, value) =>
    value?.array ? new ARRAYS[value.array as 'Uint8Array'](all.slice(start + value.from, start + value.to)) : value,
  );
}

/** The model may have been scaled, and mirrored in X as Babylon's loader does. `name` is for errors. */
export async function decodeLevels(bytes: Uint8Array, parts: readonly PlantPart[], name: string): Promise<Levels> {
  const header = await readHeader(bytes).catch(() => undefined);
  if (header?.format !== FORMAT)
    throw new Error(`plantForest: ${name} is not a file from this release's "oldgrowth pack --levels".`);
  const { size } = extentOf(parts);
  const scale = size / header.size;
  const marks = parts.map(markOf);
  for (const mirror of [1, -1]) {
    const fit = (value: number, i: number): number => value * scale * (i % 3 ? 1 : mirror);
    const order = marks.map(({ vertices, indices, samples }) =>
      header.parts.findIndex(
        (mark) =>
          mark.vertices === vertices &&
          mark.indices === indices &&
          mark.samples.every((value, i) => Math.abs(fit(value, i) - samples[i]) < 1e-3 * size),
      ),
    );
    if (order.includes(-1) || order.length !== header.parts.length) continue;
    const { recipes, impostor } = header.levels;
    const fitRecipe = ({ shifts, indices, ...rest }: Recipe): Recipe => ({
      ...rest,
      shifts: shifts.map(fit),
      indices: mirror > 0 ? indices : reversed(indices),
    });
    const scaled = (values: number[]): number[] => values.map((value) => value * scale);
    const rings = impostor?.rings.map(({ heights, halfWidths, depths, vs }) => ({
      heights: scaled(heights),
      halfWidths: scaled(halfWidths),
      depths: scaled(depths),
      vs,
    }));
    return {
      recipes: recipes.map((level) => order.map((part) => fitRecipe(level[part]))),
      impostor: impostor && { ...impostor, halfWidth: impostor.halfWidth * scale, rings: rings! },
      mirror,
    };
  }
  throw new Error(
    `plantForest: ${name} was made for another model, or the model has since been turned. Run "oldgrowth pack --levels" again.`,
  );
}

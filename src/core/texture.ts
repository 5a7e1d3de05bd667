/** Texels that the core owns. An engine uploads them once a scene, and again whenever `version` changes. */
export interface DataTexture {
  readonly kind: '2d' | '3d';
  /** `rgba16f` holds half floats in a Uint16Array. Every format is filtered linearly. */
  readonly format: 'rgba8' | 'srgba8' | 'rgba16f';
  readonly wrap: 'clamp' | 'repeat';
  /** 2D only: the engine makes mips and filters anisotropically. */
  readonly mipmaps: boolean;
  width: number;
  height: number;
  /** 1 for a 2D texture. */
  depth: number;
  /** Row 0 is at v = 0. */
  data: Uint8Array | Uint16Array;
  version: number;
}

/** For textures with mips. */
export const ANISOTROPY = 4;

/** A part of a 3D `rgba16f` texture, in texels. */
export interface TexelBox {
  x: number;
  y: number;
  z: number;
  width: number;
  height: number;
  depth: number;
  /** Tightly packed: X runs fastest, then Y. */
  data: Uint16Array;
}

export type TexelPlace = Omit<TexelBox, 'data'>;

/** Where a texture has changed between two of its versions, oldest first. */
interface Changes {
  from: number;
  to: number;
  places: Map<string, [version: number, place: TexelPlace]>;
}

/** An upload that is further behind than this many places takes the whole texture. */
const PLACES_KEPT = 1024;
const changesOf = new WeakMap<DataTexture, Changes>();

/** Visits each row of a box with its offsets in the whole texture and in the box. */
function forEachRow(texture: DataTexture, box: TexelPlace, visit: (whole: number, own: number) => void): void {
  for (let z = 0; z < box.depth; z++)
    for (let y = 0; y < box.height; y++)
      visit(
        4 * (box.x + texture.width * (box.y + y + texture.height * (box.z + z))),
        4 * box.width * (y + box.height * z),
      );
}

export function readBox(texture: DataTexture, place: TexelPlace): Uint16Array {
  const data = new Uint16Array(4 * place.width * place.height * place.depth);
  forEachRow(texture, place, (whole, own) => data.set(texture.data.subarray(whole, whole + 4 * place.width), own));
  return data;
}

/** Changes `texture.data`, and has each engine upload only these boxes. Their arrays are the caller's to use again. */
export function writeBoxes(texture: DataTexture, boxes: readonly TexelBox[]): void {
  if (!boxes.length) return;
  let changes = changesOf.get(texture);
  if (changes?.to !== texture.version)
    changesOf.set(texture, (changes = { from: texture.version, to: 0, places: new Map() }));
  changes.to = ++texture.version;
  for (const box of boxes) {
    const { data, ...place } = box;
    forEachRow(texture, box, (whole, own) => texture.data.set(data.subarray(own, own + 4 * box.width), whole));
    const key = [box.x, box.y, box.z, box.width, box.height, box.depth].join();
    changes.places.delete(key);
    changes.places.set(key, [changes.to, place]);
  }
  for (const [key, [version]] of changes.places) {
    if (changes.places.size <= PLACES_KEPT) break;
    changes.places.delete(key);
    changes.from = version;
  }
}

/** What brings an upload of that version up to date. Undefined if it takes the whole texture. */
export function boxesSince(texture: DataTexture, uploaded: number): TexelBox[] | undefined {
  const changes = changesOf.get(texture);
  if (changes?.to !== texture.version || uploaded < changes.from) return undefined;
  const boxes: TexelBox[] = [];
  let left = texture.data.length;
  for (const [version, place] of changes.places.values()) {
    if (version <= uploaded) continue;
    const length = 4 * place.width * place.height * place.depth;
    if ((left -= length) <= 0) return undefined;
    boxes.push({ ...place, data: readBox(texture, place) });
  }
  return boxes;
}

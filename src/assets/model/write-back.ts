/**
 * Carries changes to a document's materials, textures and structure back into the file's own JSON. Writing the document instead
 * would drop the extensions that the library does not know, and compress Draco geometry a second time.
 */
import { isDeepStrictEqual } from 'node:util';
import { Document, type Extension, type GLTF, type Material, type Texture } from '@gltf-transform/core';
import { copyToDocument } from '@gltf-transform/functions';
import { trackStructure } from './write-structure.ts';
import { createIO, KNOWN_EXTENSIONS, type Model } from './read.ts';

type Json = Record<string, unknown>;

/** glTF JSON, and the bytes of each image and buffer that it lists. */
export interface Contents {
  json: GLTF.IGLTF;
  images: Uint8Array[];
  buffers: Model['buffers'];
}

const IMAGE_EXTENSIONS: Record<string, string> = {
  'image/ktx2': 'KHR_texture_basisu',
  'image/webp': 'EXT_texture_webp',
  'image/avif': 'EXT_texture_avif',
};

const isObject = (value: unknown): value is Json => typeof value === 'object' && !!value && !Array.isArray(value);

/** Visits every object in some JSON with the key that holds it. Extras are the user's own, and are not entered. */
export function visit(value: unknown, visitor: (object: Json, key: string) => void, key = ''): void {
  if (isObject(value)) visitor(value, key);
  if (typeof value !== 'object' || !value) return;
  for (const [name, child] of Object.entries(value)) if (name !== 'extras') visit(child, visitor, name);
}

const visitSlots = (materials: unknown, visitor: (slot: Json) => void): void =>
  visit(materials, (object, key) => key.endsWith('Texture') && 'index' in object && visitor(object));

/** The objects in a texture that hold an image's index, with the one that engines prefer first. */
const sourcesOf = (texture: GLTF.ITexture): { source: number }[] =>
  [...Object.values(texture.extensions ?? {}), texture].filter(
    (holder): holder is { source: number } => isObject(holder) && holder.source !== undefined,
  );

const samplerKey = ({ magFilter, minFilter, wrapS = 10497, wrapT = 10497 }: GLTF.ISampler = {}): string =>
  JSON.stringify({ magFilter, minFilter, wrapS, wrapT });

/** The materials as JSON. Each slot's index is replaced by its image's place in `textures`, and its sampler. */
async function describeMaterials(document: Document, textures: Texture[]): Promise<Json[]> {
  const copy = new Document();
  for (const extension of document.getRoot().listExtensionsUsed())
    if (!extension.extensionName.includes('compression'))
      copy.createExtension(extension.constructor as new (document: Document) => Extension);
  const materials = document.getRoot().listMaterials();
  const copies = copyToDocument(copy, document, materials);
  copy.createBuffer();
  const originals = new Map([...copies].map(([original, copied]) => [copied, original]));
  const order = copy.getRoot().listTextures();
  // Written images would be named after their URIs, which may clash.
  for (const texture of order) texture.setURI('');
  const { json } = await createIO().writeJSON(copy);
  visitSlots(json.materials, (slot) => {
    const definition = json.textures![slot.index as number];
    const texture = originals.get(order[sourcesOf(definition)[0].source]) as Texture;
    if (!textures.includes(texture)) textures.push(texture);
    slot.index = `${textures.indexOf(texture)} ${samplerKey(json.samplers?.[definition.sampler!])}`;
  });
  const written = copy.getRoot().listMaterials();
  return materials.map((material) => json.materials![written.indexOf(copies.get(material) as Material)] as Json);
}

/** Makes in `target` the changes that lead from `before` to `after`, and no others. */
function applyChanges(target: Json, before: Json, after: Json): void {
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (isDeepStrictEqual(before[key], after[key])) continue;
    // Unknown extensions stay when the last known one goes.
    const now = after[key] ?? (key === 'extensions' ? {} : undefined);
    if (isObject(now)) applyChanges((target[key] ??= {}) as Json, (before[key] ?? {}) as Json, now);
    else target[key] = now;
    if (now === undefined || (key === 'extensions' && !Object.keys(target[key] as Json).length)) delete target[key];
  }
}

/** Call before editing `model.document`. The function that it returns gives the file with the edits so far. */
export async function trackChanges(model: Model): Promise<() => Promise<Contents>> {
  const root = model.document.getRoot();
  const originals = root.listTextures();
  const stored = originals.map((texture) => ({ bytes: texture.getImage()!, mimeType: texture.getMimeType() }));
  const before = await describeMaterials(model.document, [...originals]);
  const carryStructure = trackStructure(model.document);

  return async () => {
    const json = structuredClone(model.json);
    const textures = [...originals];
    const after = await describeMaterials(model.document, textures);
    const { materials = [], images = [], samplers = [], textures: definitions = [] } = json;
    Object.assign(json, { materials, images, samplers, textures: definitions });
    const wasUsed = usedTextures(json);

    const pointAt = (definition: GLTF.ITexture, source: number): GLTF.ITexture => {
      const extension = IMAGE_EXTENSIONS[textures[source].getMimeType()];
      const others = Object.entries(definition.extensions ?? {}).filter(
        ([name]) => !Object.values(IMAGE_EXTENSIONS).includes(name),
      );
      const extensions = extension ? [...others, [extension, { source }]] : others;
      definition.extensions = extensions.length ? Object.fromEntries(extensions) : undefined;
      definition.source = extension ? undefined : source;
      return definition;
    };
    const bytes = textures.map((texture, i) => {
      if (texture.isDisposed() || texture.getImage() === stored[i]?.bytes) return stored[i].bytes;
      images[i] = { name: texture.getName() || undefined, ...images[i], mimeType: texture.getMimeType() };
      // A fallback image would no longer match, so it goes.
      for (const definition of definitions) if (sourcesOf(definition)[0]?.source === i) pointAt(definition, i);
      return texture.getImage()!;
    });

    after.forEach((material, i) => applyChanges((materials[i] ??= {}) as Json, before[i] ?? {}, material));
    visitSlots(materials, (slot) => {
      if (typeof slot.index !== 'string') return;
      const [image, sampler] = slot.index.split(' ');
      const matches = (definition: GLTF.ITexture): boolean =>
        sourcesOf(definition)[0]?.source === Number(image) && samplerKey(samplers[definition.sampler!]) === sampler;
      if (!definitions.some(matches)) {
        if (!samplers.some((other) => samplerKey(other) === sampler)) samplers.push(JSON.parse(sampler));
        definitions.push(
          pointAt({ sampler: samplers.findIndex((other) => samplerKey(other) === sampler) }, Number(image)),
        );
      }
      slot.index = definitions.findIndex(matches);
    });
    for (const [m, mesh] of root.listMeshes().entries())
      for (const [p, primitive] of mesh.listPrimitives().entries())
        if (primitive.getMaterial())
          json.meshes![m].primitives[p].material ??= root.listMaterials().indexOf(primitive.getMaterial()!);

    carryStructure(json);

    const contents = { json, images: bytes, buffers: model.buffers };
    // An unknown extension may refer to anything by its index, so beside one nothing is renumbered.
    if ((json.extensionsUsed ?? []).every((name) => KNOWN_EXTENSIONS.has(name)))
      dropOrphans(contents, model.json, wasUsed);
    declareExtensions(json, model.json);
    const copyright = root.getAsset().copyright;
    if (copyright) json.asset.copyright = copyright;
    return contents;
  };
}

function usedTextures(json: GLTF.IGLTF): Set<number> {
  const used = new Set<number>();
  visitSlots(json.materials, (slot) => used.add(slot.index as number));
  return used;
}

/** Removes the items that fail a test, and returns the new index of each old one. */
export function compact<T>(items: T[], keep: (index: number) => boolean): number[] {
  let count = 0;
  const places = items.map((_, i) => (keep(i) ? count++ : -1));
  places.forEach((place, i) => place >= 0 && (items[place] = items[i]));
  items.length = count;
  return places;
}

/** Removes the textures and images that the edits left unused, but none that was unused already. */
function dropOrphans({ json, images }: Contents, original: GLTF.IGLTF, wasUsed: Set<number>): void {
  const used = usedTextures(json);
  const texturePlaces = compact(json.textures!, (i) => used.has(i) || !wasUsed.has(i));
  visitSlots(json.materials, (slot) => (slot.index = texturePlaces[slot.index as number]));

  const holders = json.textures!.flatMap(sourcesOf);
  const had = (original.textures ?? []).flatMap(sourcesOf);
  const keep = (i: number): boolean =>
    holders.some(({ source }) => source === i) || !had.some(({ source }) => source === i);
  const imagePlaces = compact(json.images!, keep);
  compact(images, keep);
  for (const holder of holders) holder.source = imagePlaces[holder.source];
}

/** Declares the extensions that the edits brought in, and withdraws those that they took out. */
function declareExtensions(json: GLTF.IGLTF, original: GLTF.IGLTF): void {
  const namesIn = ({ materials, textures }: GLTF.IGLTF): Set<string> => {
    const names = new Set<string>();
    visit(
      [materials, textures],
      (object, key) => key === 'extensions' && Object.keys(object).forEach((name) => names.add(name)),
    );
    return names;
  };
  const [was, now] = [namesIn(original), namesIn(json)];
  const kept = (names: string[] = []): string[] => names.filter((name) => now.has(name) || !was.has(name));
  const withoutFallback = json.textures!.flatMap(({ source, extensions }) =>
    source === undefined ? Object.keys(extensions ?? {}) : [],
  );
  const required = withoutFallback.filter((name) => Object.values(IMAGE_EXTENSIONS).includes(name));
  json.extensionsUsed = [...new Set([...kept(json.extensionsUsed), ...now])];
  json.extensionsRequired = [...new Set([...kept(json.extensionsRequired), ...required])];
}

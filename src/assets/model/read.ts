import { realpath } from 'node:fs/promises';
import { basename, dirname, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { type Document, GLB_BUFFER, type GLTF, ImageUtils, Logger, NodeIO, type Texture } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { diskFolder, type Folder, type FolderEntry, locate, pathsOnDisk } from '../files/folder.ts';
import { InputError, reading, unsupported } from '../files/input.ts';
import { checkHierarchy, checkLayout, checkNumbers } from './check.ts';

/** A model, and the file that it came from, which holds whatever the document cannot. */
export interface Model {
  document: Document;
  json: GLTF.IGLTF;
  /** The bytes of each of `json.buffers`. A meshopt fallback buffer has none. */
  buffers: (Uint8Array | undefined)[];
  /** The files on disk that it was read from. */
  paths: string[];
  /** The folder that each texture's file lies in, or else the model's own. */
  folderOf(texture: Texture): Folder;
  /** What a browser downloads. */
  byteLength: number;
}

/** Both have the same JSON, and one decoder reads both. The library knows only the older name. */
const [KHR_MESHOPT, EXT_MESHOPT] = ['KHR_meshopt_compression', 'EXT_meshopt_compression'];

export const KNOWN_EXTENSIONS: ReadonlySet<string> = new Set([
  ...ALL_EXTENSIONS.map((type) => type.EXTENSION_NAME),
  KHR_MESHOPT,
]);
export const GLB_MAGIC = 0x46546c67;

export const isModelPath = (path: string): boolean => /\.(glb|gltf)$/i.test(path);

export const createIO = (): NodeIO =>
  new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(ALL_EXTENSIONS);

/** Reads a .glb or .gltf. It opens nothing outside the file's folder, and throws `InputError` on a bad file. */
export async function readModel(path: string): Promise<Model> {
  const real = await realpath(path);
  return readModelIn(diskFolder(dirname(real)), basename(real));
}

export async function readModelIn(folder: Folder, name: string): Promise<Model> {
  const file = await folder.read(name);
  const paths = pathsOnDisk(folder, [name]);
  const folders = new Map<string | undefined, Folder>();
  let byteLength = file.length;

  const load = async (uri: string): Promise<Uint8Array> => {
    if (/^data:/i.test(uri)) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
    const found = await locateUri(folder, uri);
    const bytes = await found.folder.read(found.name);
    paths.push(...pathsOnDisk(found.folder, [found.name]));
    folders.set(uri, found.folder);
    byteLength += bytes.length;
    return bytes;
  };

  return reading('The model', async () => {
    const { json, binary } = splitFile(file);
    // The document is read from a copy whose resources are named by position, so that no URI reaches the library.
    const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
    const loaded = new Map<string, Uint8Array>();
    const attach = async <T extends { uri?: string }>(item: T, key: string): Promise<T> => {
      if (item.uri === undefined) return structuredClone(item);
      loaded.set(item.uri, loaded.get(item.uri) ?? (await load(item.uri)));
      resources[key] = loaded.get(item.uri) as Uint8Array<ArrayBuffer>;
      return { ...structuredClone(item), uri: key };
    };
    const copy = { ...structuredClone(json), buffers: [] as GLTF.IBuffer[], images: [] as GLTF.IImage[] };
    for (const [i, item] of (json.buffers ?? []).entries()) copy.buffers.push(await attach(item, `buffer${i}`));
    for (const [i, item] of (json.images ?? []).entries()) copy.images.push(await attach(item, `image${i}`));
    if (binary) resources[GLB_BUFFER] = binary as Uint8Array<ArrayBuffer>;
    const buffers = copy.buffers.map(({ uri }, i) => (uri ? resources[uri] : i === 0 ? binary : undefined));
    checkNumbers(json, KNOWN_EXTENSIONS);
    checkGeometryExtensions(json);
    checkLayout(json, buffers);
    checkHierarchy(json);

    // An unknown extension stays in `json`, and is no reason to refuse the materials.
    copy.extensionsRequired = json.extensionsRequired?.filter((extension) => KNOWN_EXTENSIONS.has(extension));
    renameMeshopt(copy);
    copy.asset.version = '2.0';
    const io = createIO().registerDependencies(await geometryDecoders(copy.extensionsUsed ?? []));
    const document = await io.readJSON({ json: copy, resources });
    const textures = document.getRoot().listTextures();
    for (const [i, texture] of textures.entries()) {
      const uri = json.images![i].uri ?? '';
      texture.setURI(/^data:/i.test(uri) ? '' : unescape(uri));
      texture.setMimeType(ImageUtils.getMimeType(texture.getImage()!) ?? texture.getMimeType());
    }
    const folderOf = (texture: Texture): Folder => folders.get(json.images?.[textures.indexOf(texture)]?.uri) ?? folder;
    return { document, json, buffers, paths, folderOf, byteLength };
  });
}

const isRemote = (uri: string): boolean => /^([a-z][a-z\d+.-]+:|\/\/)/i.test(uri);

/** From the folder that the user gave. Exporters write both escaped and plain names, and on Windows backslashes. */
const waysTo = (folder: Folder, uri: string): string[] =>
  [unescape(uri), uri].map((spelling) => posix.join(folder.way, spelling.replaceAll('\\', '/')));

async function locateUri(folder: Folder, uri: string): Promise<FolderEntry> {
  if (isRemote(uri))
    throw new InputError(`The model points to the remote URI "${uri}". Nothing is fetched: put the file beside it.`);
  if (/^([/\\]|[a-z]:)/i.test(unescape(uri)))
    throw new InputError(`The path "${uri}" leaves the model's folder. Make it relative to the model.`);
  let root = folder;
  while (root.parent) root = root.parent;
  for (const way of waysTo(folder, uri)) {
    if (/^\.\.(\/|$)/.test(way))
      throw new InputError(`The path "${uri}" leaves the model's folder. Give a folder that holds both.`);
    const found = await locate(root, way);
    if (found) return found;
  }
  throw new InputError(`The model needs "${unescape(uri)}", which is missing.`);
}

/** The ways to the images that a model refers to, from the folder that the user gave. */
export async function referencedFiles(folder: Folder, name: string): Promise<string[]> {
  const { images = [] } = splitFile(await folder.read(name)).json;
  // Whatever is missing is reported when the model is read.
  const found = await Promise.all(images.map(({ uri }) => uri && locateUri(folder, uri).catch(() => undefined)));
  return found.flatMap((entry) => (entry ? entry.folder.way + entry.name : []));
}

function renameMeshopt(json: GLTF.IGLTF): void {
  for (const key of ['extensionsUsed', 'extensionsRequired'] as const)
    json[key] &&= [...new Set(json[key].map((name) => (name === KHR_MESHOPT ? EXT_MESHOPT : name)))];
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])])
    if (extensions?.[KHR_MESHOPT]) extensions[EXT_MESHOPT] = extensions[KHR_MESHOPT];
}

/** Geometry that only an unknown extension can unpack would read as zeros, or as damage. */
function checkGeometryExtensions({
  bufferViews = [],
  accessors = [],
  meshes = [],
  extensionsRequired,
}: GLTF.IGLTF): void {
  const packed = meshes
    .flatMap(({ primitives }) => primitives)
    .filter(({ attributes }) => accessors[attributes.POSITION]?.bufferView === undefined);
  const unknown = [...bufferViews, ...packed]
    .flatMap(({ extensions }) => Object.keys(extensions ?? {}))
    .find((name) => !KNOWN_EXTENSIONS.has(name) && extensionsRequired?.includes(name));
  if (unknown) throw unsupported(`The extension ${unknown}`, 'Export the geometry plain, or with Draco or meshopt.');
}

const otherVersion = (version: string | number): InputError =>
  unsupported(`Version ${version} of glTF`, 'Export it as glTF 2.0.');

function splitFile(file: Uint8Array): { json: GLTF.IGLTF; binary?: Uint8Array } {
  if (!file.length) throw new InputError('The file is empty.');
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const chunks: Uint8Array[] = [];
  if (file.length >= 4 && view.getUint32(0, true) === GLB_MAGIC) {
    const declared = file.length < 20 ? 20 : view.getUint32(8, true);
    if (declared > file.length)
      throw new InputError(`The file is truncated: it has ${file.length} of ${declared} bytes.`);
    if (view.getUint32(4, true) !== 2) throw otherVersion(view.getUint32(4, true));
    for (let at = 12; at + 8 <= declared && chunks.length < 2; at += 8 + chunks.at(-1)!.length)
      chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at, true)));
  }
  const text = new TextDecoder().decode(chunks[0] ?? file);
  if (text.startsWith('version https://git-lfs'))
    throw new InputError('This is a Git LFS pointer: run "git lfs pull".');
  if (!chunks.length && !/^\s*\{/.test(text) && !'glTF'.startsWith(text))
    throw unsupported('What this file holds', 'It is neither binary glTF nor JSON in UTF-8, whatever its name says.');
  const json = JSON.parse(text) as GLTF.IGLTF;
  if (!json?.asset) throw new InputError('This is not a glTF file: it has no "asset".');
  // A later minor version is readable unless it says that it is not.
  const needed = String(json.asset.minVersion ?? json.asset.version);
  if (json.asset.minVersion ? needed !== '2.0' : !needed.startsWith('2.')) throw otherVersion(needed);
  return { json, binary: chunks[1] };
}

let dracoDecoder: Promise<unknown> | undefined;

async function geometryDecoders(used: string[]): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (used.includes('KHR_draco_mesh_compression')) {
    dracoDecoder ??= import('draco3dgltf').then(({ default: draco }) => draco.createDecoderModule());
    decoders['draco3d.decoder'] = await dracoDecoder;
  }
  if (used.includes(EXT_MESHOPT)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    decoders['meshopt.decoder'] = MeshoptDecoder;
  }
  return decoders;
}

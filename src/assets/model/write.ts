import { basename } from 'node:path';
import { unescape } from 'node:querystring';
import { type GLTF, ImageUtils } from '@gltf-transform/core';
import type { OutputFiles } from '../files/output.ts';
import { storedRange } from './check.ts';
import { GLB_MAGIC, KNOWN_EXTENSIONS } from './read.ts';
import { compact, type Contents, visit } from './write-back.ts';

const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

const padding = (length: number, byte = 0): Buffer => Buffer.alloc(-length & 3, byte);

/**
 * The files that make up a model at `path`: one .glb, or a .gltf after the buffer and images that are named for it.
 * Geometry is copied byte for byte.
 */
export function modelFiles({ json, images, buffers }: Contents, path: string): OutputFiles {
  const isBinary = /\.glb$/i.test(path);
  const stem = path.replace(/\.\w+$/, '');
  const files: OutputFiles = new Map();
  const beside = (suffix: string, bytes: Uint8Array): string => {
    files.set(stem + suffix, bytes);
    return encodeURIComponent(basename(stem + suffix));
  };

  const views = (json.bufferViews ??= []);
  const imageViews = new Map<GLTF.IBufferView, Uint8Array>();
  for (const [i, image] of (json.images ?? []).entries()) {
    const mimeType = ImageUtils.getMimeType(images[i]) ?? image.mimeType ?? 'image/png';
    // A file's name is often all that says what the image is.
    if (image.bufferView === undefined) image.name ??= /^data:|^$/i.test(image.uri ?? '') ? '' : nameOf(image.uri!);
    image.mimeType = mimeType;
    if (isBinary || image.bufferView !== undefined) {
      // Two images may have shared a view before one was edited.
      if (imageViews.has(views[image.bufferView!])) image.bufferView = undefined;
      image.bufferView ??= views.push({ buffer: 0, byteLength: 0 }) - 1;
      imageViews.set(views[image.bufferView], images[i]);
      delete image.uri;
    } else image.uri = beside(`-${i}.${ImageUtils.mimeTypeToExtension(mimeType)}`, images[i]);
  }
  if ((json.extensionsUsed ?? []).every((name) => KNOWN_EXTENSIONS.has(name) && !name.endsWith('metadata')))
    dropUnusedViews(json);

  // Buffers with data become one. A meshopt fallback, which has none, follows it.
  const declared = json.buffers ?? [];
  const empty = declared.filter((_, i) => !buffers[i]);
  const pieces: Uint8Array[] = [];
  let byteLength = 0;
  for (const view of views) {
    const range = storedRange(view);
    const start = range.byteOffset ?? 0;
    const bytes = imageViews.get(view) ?? buffers[range.buffer]!.subarray(start, start + range.byteLength);
    if (range !== view) view.buffer = empty.indexOf(declared[view.buffer]) + 1 || addFallback(json, view, empty);
    Object.assign(range, { buffer: 0, byteOffset: byteLength, byteLength: bytes.length });
    pieces.push(bytes, padding(bytes.length));
    byteLength += bytes.length + (-bytes.length & 3);
  }
  const binary = Buffer.concat(pieces);
  const uri = isBinary || !byteLength ? undefined : beside('.bin', binary);
  json.buffers = byteLength ? [{ ...declared.find((_, i) => buffers[i]), byteLength, uri }, ...empty] : [];

  // glTF forbids an empty list.
  const tidy = Object.fromEntries(Object.entries(json).filter(([, value]) => !Array.isArray(value) || value.length));
  return files.set(path, isBinary ? glb(JSON.stringify(tidy), binary) : `${JSON.stringify(tidy, null, 2)}\n`);
}

const nameOf = (uri: string): string =>
  unescape(uri)
    .split(/[/\\]/)
    .pop()!
    .replace(/\.\w+$/, '');

/** Gives a compressed view a fallback buffer without data, in place of the uncompressed copy that it had. */
function addFallback(json: GLTF.IGLTF, view: GLTF.IBufferView, empty: GLTF.IBuffer[]): number {
  const extensions = Object.fromEntries(Object.keys(view.extensions!).map((name) => [name, { fallback: true }]));
  json.extensionsRequired = [...new Set([...(json.extensionsRequired ?? []), ...Object.keys(extensions)])];
  view.byteOffset = 0;
  return empty.push({ byteLength: view.byteLength, extensions });
}

function dropUnusedViews(json: GLTF.IGLTF): void {
  const holders: { bufferView: number }[] = [];
  visit(json, (object) => typeof object.bufferView === 'number' && holders.push(object as { bufferView: number }));
  const used = new Set(holders.map(({ bufferView }) => bufferView));
  const places = compact(json.bufferViews!, (i) => used.has(i));
  for (const holder of holders) holder.bufferView = places[holder.bufferView];
}

function glb(text: string, binary: Uint8Array): Uint8Array {
  const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
  const json = Buffer.concat([Buffer.from(text), padding(Buffer.byteLength(text), 0x20)]);
  const chunks = [
    words(json.length, JSON_CHUNK),
    json,
    ...(binary.length ? [words(binary.length, BINARY_CHUNK), binary] : []),
  ];
  return Buffer.concat([words(GLB_MAGIC, 2, 12 + chunks.reduce((sum, chunk) => sum + chunk.length, 0)), ...chunks]);
}

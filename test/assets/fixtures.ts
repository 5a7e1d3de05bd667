import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Document } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import sharp from 'sharp';
import { CylinderGeometry, PlaneGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { afterAll } from 'vitest';
import { reportOn } from '../../src/assets/audit/report.ts';
import { findSources } from '../../src/assets/sources.ts';

/** Call at the top of a test file. Returns a function that makes a new folder with the given files in it. */
export function workspace() {
  const root = mkdtempSync(join(tmpdir(), 'oldgrowth-'));
  afterAll(() => rmSync(root, { recursive: true }));
  return (files = {}) => {
    const folder = mkdtempSync(join(root, 'case-'));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };
}

/** `texel(u, v)` gives RGB or RGBA bytes. */
export function paint(texel, width = 64, height = width) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++)
    data.set(texel(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height), 4 * i);
  return { width, height, data: new Uint8Array(data.buffer) };
}

export async function png(texel, width = 64, height = width) {
  const image = sharp(paint(texel, width, height).data, { raw: { width, height, channels: 4 } });
  return new Uint8Array(await (texel(0.5, 0.5).length === 4 ? image : image.removeAlpha()).png().toBuffer());
}

const TURN = 2 * Math.PI;
/** A tiling relief, from −1 to 1. */
export const relief = (u, v) =>
  (Math.sin(TURN * (3 * u + 2 * v)) + Math.sin(TURN * (5 * u - 4 * v) + 1) + Math.sin(TURN * (u + 7 * v) + 2)) / 3;
export const speckle = (u, v) => Math.abs(Math.sin(u * 1291.9 + v * 7823.3) * 43758.5) % 1;
export const grey = (value) => [value, value, value];

/** The normals of a relief. `green` is 1 for OpenGL and −1 for DirectX. */
export const normalsOf =
  (height, green = 1, length = 1) =>
  (u, v) => {
    const slope = (du, dv) => (height(u + du, v + dv) - height(u - du, v - dv)) / 2e-4 / 25;
    const normal = [-slope(1e-4, 0), green * slope(0, 1e-4), 1];
    return normal.map((value) => 127.5 + (127.5 * length * value) / Math.hypot(...normal));
  };

export const barkColor = (u, v) => [110, 80, 55].map((value) => value * (0.7 + 0.5 * speckle(u, v)));
export const LEAF_GREEN = [70, 120, 40];
const onLeaf = (u, v) => Math.hypot(((3 * u) % 1) - 0.5, ((3 * v) % 1) - 0.5) < 0.35;
export const leafOn = (background) => (u, v) => (onLeaf(u, v) ? [...LEAF_GREEN, 255] : [...background, 0]);

/** Forty cards in a ball of radius 1.5, centred 3.5 m up. */
export const crownCards = () =>
  mergeGeometries(
    Array.from({ length: 40 }, (_, i) =>
      new PlaneGeometry(0.8, 0.8)
        .rotateX(i * 1.3)
        .translate(0, 0, 0.3 + 1.2 * speckle(i, 1))
        .rotateX(i * 0.7)
        .rotateY(i * 2.4)
        .translate(0, 3.5, 0),
    ),
  );

/** 3 m tall. Its map is about square on it. */
export function trunkTube() {
  const geometry = new CylinderGeometry(0.12, 0.16, 3, 10, 1, true).translate(0, 1.5, 0);
  geometry.attributes.uv.array.forEach((value, i, uvs) => (uvs[i] = value * (i % 2 ? 6 : 2)));
  return geometry;
}

export function addMesh(document, geometry, material) {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  const accessor = (type, { array }) => document.createAccessor('', buffer).setType(type).setArray(array);
  const { position, normal, uv } = geometry.attributes;
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', position))
    .setAttribute('NORMAL', accessor('VEC3', normal))
    .setAttribute('TEXCOORD_0', accessor('VEC2', uv))
    .setIndices(geometry.index && accessor('SCALAR', geometry.index))
    .setMaterial(material);
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  (document.getRoot().listScenes()[0] ?? document.createScene()).addChild(node);
  return { node, primitive };
}

/** Returns a function that takes what `png` takes, and adds a texture. */
export const texturesIn =
  (document) =>
  async (...args) =>
    document
      .createTexture()
      .setMimeType('image/png')
      .setImage(await png(...args));

/** A tree with no fault, and no name that would give a role away. */
export async function soundTree() {
  const document = new Document();
  const texture = texturesIn(document);
  const finish = await texture((u, v) => [255, 215 + 30 * relief(u, v), 0]);
  const bark = document
    .createMaterial('A')
    .setBaseColorTexture(await texture(barkColor))
    .setNormalTexture(await texture(normalsOf(relief)))
    .setMetallicRoughnessTexture(finish);
  const leaf = document
    .createMaterial('B')
    .setBaseColorTexture(await texture(leafOn(LEAF_GREEN)))
    .setMetallicFactor(0)
    .setRoughnessFactor(0.6)
    .setAlphaMode('MASK')
    .setDoubleSided(true);
  const [trunk, crown] = [addMesh(document, trunkTube(), bark), addMesh(document, crownCards(), leaf)];
  return { document, texture, bark, leaf, trunk, crown };
}

export async function scanFiles(name = 'Bark001_1K-JPG', size = 64) {
  return {
    [`${name}_Color.png`]: await png(barkColor, size),
    [`${name}_NormalGL.png`]: await png(normalsOf(relief), size),
    [`${name}_Roughness.png`]: await png((u, v) => grey(200 + 30 * relief(v, u)), size),
    [`${name}_Displacement.png`]: await png((u, v) => grey(128 + 120 * relief(u, v)), size),
  };
}

export async function sourcesAt(path) {
  const sources = [];
  for await (const source of findSources(path)) sources.push(source);
  return sources;
}

export async function auditPath(path, options = {}) {
  const reports = [];
  for await (const source of findSources(path)) reports.push(await reportOn(source, options));
  return reports;
}

export const rulesOf = (findings) => findings.map(({ rule }) => rule);

/** The Khronos validator's errors. */
export async function validate(bytes, read) {
  const { issues } = await validateBytes(new Uint8Array(Buffer.from(bytes)), {
    externalResourceFunction: async (uri) => read(uri),
  });
  return issues.messages.filter(({ severity }) => severity === 0);
}

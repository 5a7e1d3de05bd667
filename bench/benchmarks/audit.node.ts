import { join } from 'node:path';
import { Document, type Material, NodeIO, type Texture } from '@gltf-transform/core';
import type { Mesh } from 'three';
import { ROOT } from '../../tools/project.ts';
import { buildCommandLine, ezTreeAsset, inTemporaryFolder, timeProcess } from '../command-line.ts';
import { compare, type NodeBenchmark } from '../measure.ts';

/** ez-tree's medium oak, with four 1K maps. */
async function typicalTree(): Promise<Document> {
  // ez-tree asks for its images as it loads. They are read from its files instead.
  Object.assign(globalThis, { document: { createElementNS: () => new EventTarget() } });
  const { Tree } = await import('@dgreenheck/ez-tree');
  const tree = new Tree();
  tree.loadPreset('Oak Medium');
  Reflect.deleteProperty(globalThis, 'document');

  const document = new Document();
  const buffer = document.createBuffer();
  const texture = (path: string): Texture =>
    document
      .createTexture()
      .setImage(ezTreeAsset(path))
      .setMimeType(path.endsWith('png') ? 'image/png' : 'image/jpeg');
  const bark = document
    .createMaterial()
    .setBaseColorTexture(texture('bark/oak_color_1k.jpg'))
    .setNormalTexture(texture('bark/oak_normal_1k.jpg'))
    .setMetallicRoughnessTexture(texture('bark/oak_roughness_1k.jpg'));
  const leaves = document.createMaterial().setBaseColorTexture(texture('leaves/oak_color.png')).setAlphaMode('BLEND');

  const mesh = document.createMesh();
  const add = ({ geometry: { attributes, index } }: Mesh, material: Material): void => {
    const accessor = (type: 'VEC2' | 'VEC3' | 'SCALAR', array: ArrayLike<number>) =>
      document
        .createAccessor('', buffer)
        .setType(type)
        .setArray(type === 'SCALAR' ? Uint32Array.from(array) : Float32Array.from(array));
    const primitive = document.createPrimitive().setMaterial(material).setIndices(accessor('SCALAR', index!.array));
    primitive.setAttribute('POSITION', accessor('VEC3', attributes.position.array));
    primitive.setAttribute('NORMAL', accessor('VEC3', attributes.normal.array));
    mesh.addPrimitive(primitive.setAttribute('TEXCOORD_0', accessor('VEC2', attributes.uv.array)));
  };
  add(tree.branchesMesh, bark);
  add(tree.leavesMesh, leaves);
  document.createScene().addChild(document.createNode().setMesh(mesh).setScale([0.25, 0.25, 0.25]));
  return document;
}

export default {
  run: () =>
    inTemporaryFolder(async (folder) => {
      const [cli, file] = [buildCommandLine(), join(folder, 'tree.glb')];
      await new NodeIO().write(file, await typicalTree());
      const inspect = join(ROOT, 'node_modules/@gltf-transform/cli/bin/cli.js');
      return compare({
        ours: () => timeProcess([cli, 'audit', file], 1),
        peers: { inspect: () => timeProcess([inspect, 'inspect', file]) },
      });
    }),
} satisfies NodeBenchmark;

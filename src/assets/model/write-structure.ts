import type { Accessor, Document, GLTF, Node, Primitive } from '@gltf-transform/core';

type Attributes = Record<string, number>;

const isPlaced = (node: Node): boolean =>
  !!node.getParentNode() || node.listParents().some(({ propertyType }) => propertyType === 'Scene');

const attributesOf = (primitive: Primitive): Map<string, Accessor> =>
  new Map(primitive.listSemantics().map((name) => [name, primitive.getAttribute(name)!]));

/**
 * Call before editing a document. The function that it returns makes in the file's JSON the two changes that repairs
 * make outside materials: a node taken out of its scene, and an attribute given another name.
 */
export function trackStructure(document: Document): (json: GLTF.IGLTF) => void {
  const nodes = document.getRoot().listNodes();
  const wasPlaced = nodes.map(isPlaced);
  const meshes = document
    .getRoot()
    .listMeshes()
    .map((mesh) => mesh.listPrimitives());
  const had = meshes.map((primitives) => primitives.map(attributesOf));

  return (json) => {
    const stays = (index: number): boolean => !wasPlaced[index] || isPlaced(nodes[index]);
    // glTF forbids an empty list.
    const keep = (list?: number[]): number[] | undefined => (list?.some(stays) ? list.filter(stays) : undefined);
    for (const node of json.nodes ?? []) if (!(node.children ?? []).every(stays)) node.children = keep(node.children);
    for (const scene of json.scenes ?? []) if (!(scene.nodes ?? []).every(stays)) scene.nodes = keep(scene.nodes)!;

    for (const [m, primitives] of meshes.entries()) {
      for (const [p, primitive] of primitives.entries()) {
        const now = [...attributesOf(primitive)];
        const { attributes, targets = [], extensions } = json.meshes![m].primitives[p];
        const draco = extensions?.KHR_draco_mesh_compression as { attributes: Attributes } | undefined;
        for (const [old, accessor] of had[m][p]) {
          const name =
            !primitive.getAttribute(old) && now.find(([key, other]) => other === accessor && !(key in attributes))?.[0];
          for (const list of [attributes, ...targets, draco?.attributes ?? {}]) {
            if (!name || !(old in list)) continue;
            list[name] = list[old];
            delete list[old];
          }
        }
      }
    }
  };
}

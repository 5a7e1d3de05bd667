/** A glTF scene as lightForest would see it once an engine has loaded it. */
import type { Document, Node } from '@gltf-transform/core';
import type { Light } from '@gltf-transform/extensions';
import { documentParts } from '../assets/model/parts.ts';
import { THIN_LEAF, withTransmission } from '../scene/effects/leaf.ts';
import { MEDIA, PLAYER, SEE_THROUGH } from '../light/occluders.ts';
import type { Occluder } from '../light/scene.ts';
import type { Point } from '../core/part.ts';
import { classifyParts, isPlant } from '../scene/roles/classify.ts';

export async function documentOccluders(document: Document): Promise<Occluder[]> {
  const parts = await documentParts(document);
  const classes = classifyParts(parts);
  return parts.flatMap(({ name, geometry, look, transforms, skinned }) => {
    const { role: found, thin } = classes.get(look)!;
    const role = look.diffuseTransmission ? 'leaf' : found;
    const medium = MEDIA[role] ?? 'solid';
    const moves = skinned || (role !== 'ground' && PLAYER.test(name));
    if (SEE_THROUGH.includes(role) || (moves && !isPlant(role))) return [];
    const shaped = role === 'leaf' && thin && !look.diffuseTransmission;
    return { name, geometry, transforms, medium, look: shaped ? withTransmission(look, THIN_LEAF) : look };
  });
}

/** Towards the brightest directional light, which shines down its node's −Z. */
export function documentSun(document: Document): Point | undefined {
  const strength = (node: Node): number => {
    const light = node.getExtension<Light>('KHR_lights_punctual');
    return light?.getType() === 'directional' ? light.getIntensity() : 0;
  };
  const [sun] = document
    .getRoot()
    .listNodes()
    .filter(strength)
    .sort((a, b) => strength(b) - strength(a));
  const matrix = sun?.getWorldMatrix();
  return matrix && [matrix[8], matrix[9], matrix[10]];
}

/** All that goes into one shader of a material, whatever its class. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Shader } from '../../../patch/patch.ts';
import { isNode, isOpenPbr, isPbr } from '../kinds.ts';
import { anchorInjections, type PositionVarying } from './anchor.ts';
import type { Injection } from './inject.ts';
import type { Target } from './lights.ts';
import { nodeInjections, positionVaryingOf } from './node.ts';
import { openPbrInjections } from './open-pbr.ts';
import { pbrInjections } from './pbr.ts';
import { standardInjections } from './standard.ts';
import { vertexInjections } from './vertex.ts';

const STOCK_POSITION: PositionVarying = { name: 'vPositionW', size: 3 };

function fragmentInjections(target: Target, material: Material): Injection[] {
  if (isNode(material)) return nodeInjections(target, material);
  if (isOpenPbr(material)) return openPbrInjections(target);
  return isPbr(material) ? pbrInjections(target) : standardInjections(target);
}

export function injectionsFor(material: Material, shader: Shader, target: Omit<Target, 'anchored'>): Injection[] {
  const { patch, language } = target;
  const position = isNode(material) ? positionVaryingOf(material) : STOCK_POSITION;
  return [
    ...(shader === 'vertex'
      ? vertexInjections(patch, language)
      : fragmentInjections({ ...target, anchored: !!position }, material)),
    ...(position ? anchorInjections(position, shader, language) : []),
  ];
}

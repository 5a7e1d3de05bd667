/** Where the fragment stages go in a NodeMaterial: round its lit block, whose variables have fixed names. */
import { UNKNOWN_ALBEDO } from '../../../core/part.ts';
import type { LightBlock } from '@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js';
import type { PBRMetallicRoughnessBlock } from '@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js';
import type { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import { isPbrBlock, lightsInGammaSpace, litBlockOf, type LitBlock } from '../kinds.ts';
import type { PositionVarying } from './anchor.ts';
import type { Injection } from './inject.ts';
import { declareFragment, eachLight, hemisphericSum, surfaceStage, type Encode, type Target } from './lights.ts';
import { pbrLighting } from './pbr.ts';
import { gamma } from './standard.ts';

export function positionVaryingOf(material: NodeMaterial): PositionVarying | undefined {
  const { worldPosition, generateOnlyFragmentCode } = litBlockOf(material);
  return generateOnlyFragmentCode ? undefined : { name: `v_${worldPosition.associatedVariableName}`, size: 4 };
}

const positionOf = ({ worldPosition, generateOnlyFragmentCode }: LitBlock): string =>
  `${generateOnlyFragmentCode ? '' : 'I.v_'}${worldPosition.associatedVariableName}.xyz`;

function pbrBlockInjections(target: Target, block: PBRMetallicRoughnessBlock): Injection[] {
  return pbrLighting(target, {
    geometric: { position: positionOf(block), normal: 'geometricNormalW' },
    ambient: block.ambientColor.isConnected
      ? `${block.ambientColor.associatedVariableName}*U.ambientFromScene`
      : 'vec3(0.)',
  });
}

/**
 * The block gives out light, which the graph multiplies by a colour afterwards. So what the stages do to the colour,
 * and the light that they add, are folded into the light.
 */
function lightBlockInjections(target: Target, block: LightBlock, inGamma: boolean): Injection[] {
  const { patch, language } = target;
  const encode: Encode = inGamma ? gamma : String;
  const decode: Encode = inGamma ? (value) => `toLinearSpace(${value})` : String;
  const { isConnected, associatedVariableName } = block.diffuseColor;
  const albedo = isConnected ? `max(${decode(associatedVariableName)},vec3(1e-3))` : `vec3(${UNKNOWN_ALBEDO})`;
  const surface = surfaceStage(target, { albedo }, { position: positionOf(block), normal: 'normalW' });
  const ambient = patch.run('ambient', language, { stock: decode('ogStock') });
  const outgoing = patch.run('outgoing', language, {
    radiance: `max(${decode('max(diffuseBase,vec3(0.))')}*ogSurface.albedo+ogAdded+ogAmbient.added,vec3(0.))`,
  });
  return [
    // The block leaves an interpolated normal as short as it comes, which the stages must not change.
    [
      /^.*\bnormalW\b[^=\n]* = .*\.xyz;$/m,
      `$0\nogOverride=vec3(length(normalW));normalW/=ogOverride.x;${surface}${hemisphericSum(target)}${ambient}normalW*=ogOverride.x;`,
    ],
    eachLight(target, false, encode),
    [
      /^.* = diffuseBase\b/m,
      `${outgoing}diffuseBase=${encode(`ogOutgoing.radiance/${albedo}`)};specularBase*=${encode('vec3(ogSurface.specular)')};\n$0`,
    ],
  ];
}

export function nodeInjections(target: Target, material: NodeMaterial): Injection[] {
  const block = litBlockOf(material);
  return [
    ...(isPbrBlock(block)
      ? pbrBlockInjections(target, block)
      : lightBlockInjections(target, block, lightsInGammaSpace(material))),
    [target.language === 'glsl' ? /precision highp float;/ : /^(?=@fragment)/m, `$0\n${declareFragment(target)}\n`],
  ];
}

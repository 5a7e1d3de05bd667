/** What one of WebGLRenderer's programs leaves for a patch. Its defines are written later, so its parameters are read. */
import type { WebGLProgramParametersWithUniforms, WebGLRenderer } from 'three';
import type { Composition } from '../../patch/composition.ts';
import { needsOf, roomOf, type Room } from '../../patch/room.ts';
import { leftBy, packedRows, usageOf, type Usage } from '../program-room.ts';
import { gpuOf } from '../three-common/device.ts';

export interface ShaderText {
  vertexShader: string;
  fragmentShader: string;
}

function stockUsage(parameters: object): Pick<Usage, 'varyings' | 'attributes' | 'textures' | 'vertexTextures'> {
  const sum = (pattern: RegExp): number =>
    Object.entries(parameters).reduce(
      (total, [name, value]) => total + (pattern.test(name) ? (typeof value === 'number' ? value : +!!value) : 0),
      0,
    );
  const mapped = sum(/^shadowMapEnabled$/);
  const hasTable = +('dfgLUT' in (parameters as WebGLProgramParametersWithUniforms).uniforms);
  const tangents = sum(/^vertexTangents$/);
  const suns = mapped * Math.min(1, sum(/^numSunLightShadows$/));
  const spotCoordinates = sum(/^numSpotLight(Shadows|Maps)$/) - sum(/^numSpotLightShadowsWithMaps$/);
  return {
    textures:
      sum(/^(map|(?!displacement|packed)\w+Map|transmission|numSpotLightMaps|numLightProbeGrids)$/) +
      mapped * sum(/^num\w+LightShadows$/) +
      2 * Math.min(1, sum(/^numRectAreaLights$/)) +
      hasTable -
      // A normal map takes a bump map's place.
      sum(/^bumpMap$/) * sum(/^normalMap$/),
    vertexTextures:
      sum(/^(displacementMap|skinning|batchingColor|instancingMorph)$/) +
      2 * sum(/^batching$/) +
      Math.min(1, sum(/^morphTargetsCount$/)),
    varyings: packedRows([
      sum(/^useFog$/) + 2 * sum(/^logarithmicDepthBuffer$/),
      sum(/^(map|\w+Map)Uv$|^anisotropy$/),
      // The view position and the normal are always there.
      2 +
        2 * tangents +
        suns +
        Math.min(1, sum(/^(envMap|transmission)$/)) +
        Math.min(1, sum(/^numClippingPlanes$/)) +
        sum(/^alphaHash$/),
      Math.min(1, sum(/^(vertexColors|instancingColor|batchingColor)$/)) +
        mapped * sum(/^num(Dir|Point)LightShadows$/) +
        spotCoordinates +
        suns,
    ]),
    // Position, normal and the first UVs are always there.
    attributes:
      3 +
      tangents +
      sum(/^(vertexUv\ds|vertexColors|instancingColor)$/) +
      4 * sum(/^instancing$/) +
      2 * sum(/^skinning$/),
  };
}

const declaredIn = ({ vertexShader: vertex, fragmentShader: fragment }: ShaderText): Usage =>
  usageOf({ language: 'glsl', vertex, fragment });

/** `stock` is the text before the material's own hook, which may have declared more, as a splat map's does. */
export function roomIn(
  shader: WebGLProgramParametersWithUniforms,
  stock: ShaderText,
  renderer: WebGLRenderer,
  composition: Composition,
): Room {
  const [used, before] = [declaredIn(shader), declaredIn(stock)];
  for (const [name, amount] of Object.entries(stockUsage(shader)) as [keyof Usage, number][])
    used[name] = amount + Math.max(0, used[name] - before[name]);
  const left = leftBy(used, gpuOf(renderer));
  // three holds both shaders' textures together to the fragment shader's limit.
  const textures = left.textures - used.vertexTextures;
  const spare = textures - needsOf(composition.tryRoom(roomOf({ ...left, textures }))).textures;
  return roomOf({ ...left, textures, vertexTextures: Math.min(left.vertexTextures, spare) });
}

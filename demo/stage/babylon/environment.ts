import { Constants } from '@babylonjs/core/Engines/constants.js';
import '@babylonjs/core/Materials/Textures/baseTexture.polynomial.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { CubeMapToSphericalPolynomialTools } from '@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js';
import { ToHalfFloat } from '@babylonjs/core/Misc/textureTools.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { normalise } from '../maths.ts';
import { skyTexels } from '../sky.ts';
import type { Sky, Vec3 } from '../types.ts';

const SIZE = 16;
const FACES: ((s: number, t: number) => Vec3)[] = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

/** A small cube with plain mips, which is as good as a prefiltered one for a smooth sky. */
export function environmentOf(scene: Scene, sky: Sky): RawCubeTexture {
  // A right-handed scene looks its cubes up with Z flipped; a left-handed one has X mirrored.
  const toGltf = ([x, y, z]: Vec3): Vec3 => (scene.useRightHandedSystem ? [x, y, -z] : [-x, y, z]);
  const faces = FACES.map((face) =>
    skyTexels(sky, SIZE, SIZE, (u, v) => toGltf(normalise(face(2 * u - 1, 2 * v - 1)))),
  );
  const format = Constants.TEXTUREFORMAT_RGBA;
  const halves = faces.map((face) => Uint16Array.from(face, ToHalfFloat));
  const cube = new RawCubeTexture(scene, halves, SIZE, format, Constants.TEXTURETYPE_HALF_FLOAT, true);
  cube.gammaSpace = false;
  const [right, left, up, down, front, back] = faces;
  cube.sphericalPolynomial = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial({
    right,
    left,
    up,
    down,
    front,
    back,
    format,
    size: SIZE,
    type: Constants.TEXTURETYPE_FLOAT,
    gammaSpace: false,
  });
  return cube;
}

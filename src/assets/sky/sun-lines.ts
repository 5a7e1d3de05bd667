import type { Sun } from './sun.ts';

const list = (...values: number[]): string => values.map((value) => Number(value.toFixed(3))).join(', ');

/** For each engine, the lines that put a light where the sun was in its panorama, with the same colour and strength. */
export function sunLines({ direction: [x, y, z], color, irradiance }: Sun): Record<string, string> {
  const intensity = Number(irradiance.toPrecision(4));
  return {
    'three.js': [
      `const sun = new DirectionalLight(new Color(${list(...color)}), ${intensity});`,
      `sun.position.set(${list(x, y, z)}).multiplyScalar(100);`,
      'scene.add(sun);',
    ].join('\n'),
    // HDRCubeTexture puts the image's centre on +Z, or on −Z if right-handed. A direction is the way that light travels.
    'Babylon.js': [
      `const sunZ = scene.useRightHandedSystem ? ${list(x)} : ${list(-x)};`,
      `const sun = new DirectionalLight('sun', new Vector3(${list(-z, -y)}, sunZ), scene);`,
      `sun.diffuse = new Color3(${list(...color)});`,
      'sun.specular = sun.diffuse;',
      `sun.intensity = ${intensity};`,
    ].join('\n'),
  };
}

import {
  Matrix3,
  Matrix4,
  REVISION,
  type AmbientLight,
  type Color,
  type HemisphereLight,
  type LightProbe,
  type MeshStandardMaterial,
  type Texture,
} from 'three';
import type { SkyReader } from '../../scene/sky/reader.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';
import { isOn } from './lights.ts';
import { litKind } from './materials.ts';

/** Both renderers prefilter every environment. At this roughness a point spreads over a few pixels of a panorama. */
export const PANORAMA_ROUGHNESS = 0.15;
/** From this release a `LightProbe` gives no light. */
const PROBES_UNTIL = 188;

const turn = /* @__PURE__ */ new Matrix4();
const toMap = /* @__PURE__ */ new Matrix3();

/** These lights hold irradiance. */
function radianceOf({ r, g, b }: Color, intensity: number, radiance: Float32Array): void {
  radiance[0] = (r * intensity) / Math.PI;
  radiance[1] = (g * intensity) / Math.PI;
  radiance[2] = (b * intensity) / Math.PI;
}

function isLoaded({ image }: Texture): boolean {
  if (!Array.isArray(image)) return !!(image as ImageBitmap | null)?.height;
  return image.length === 6 && !image.includes(undefined);
}

const mapOf = (material: MeshStandardMaterial): Texture | undefined =>
  (material.envMap && litKind(material) === 'Standard' && material.envMap) || undefined;

export function threeSky(host: ThreeHost<AnyRenderer>): Omit<SkyReader, 'drawPanoramas'> {
  const { scene, context } = host;
  return {
    mapOf,
    readLights(next) {
      const { surrounding } = host.lights;
      for (let i = 0; i < surrounding.length; i++) {
        const light = surrounding[i] as HemisphereLight & AmbientLight & LightProbe;
        if (!isOn(light, scene, true) || !host.shinesOn(light, undefined, context.viewers.all[0].camera as never))
          continue;
        const { above, below, axis, harmonics } = next();
        if (light.isLightProbe) {
          for (let k = 0; k < 9 && parseInt(REVISION) < PROBES_UNTIL; k++)
            light.sh.coefficients[k].toArray(harmonics, 3 * k);
          for (let k = 0; k < 27; k++) harmonics[k] *= light.intensity;
          continue;
        }
        radianceOf(light.color, light.intensity, above);
        radianceOf(light.groundColor ?? light.color, light.intensity, below);
        if (light.isHemisphereLight) for (let k = 0; k < 3; k++) axis[k] = light.matrixWorld.elements[12 + k];
      }
    },
    readEnvironment(environment, material: MeshStandardMaterial | undefined) {
      const ofNode = (scene as { environmentNode?: { value?: Texture } }).environmentNode?.value;
      const shared = ofNode?.isTexture ? ofNode : scene.environment;
      const map = (environment.map = shared ?? (material && mapOf(material)));
      environment.loading = !!map && !isLoaded(map);
      if (!map) return;
      environment.revision = map.version + map.pmremVersion;
      environment.intensity = shared ? scene.environmentIntensity : material!.envMapIntensity;
      turn.makeRotationFromEuler(shared ? scene.environmentRotation : material!.envMapRotation);
      toMap.setFromMatrix4(turn).transpose().toArray(environment.toMap);
    },
  };
}

import type { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { panoramaRay, panoramaTexel } from '../../generated/texture/panorama.ts';
import { shaderText } from '../../patch/code.ts';
import type { SkyReader } from '../../scene/sky/reader.ts';
import { holdsForMost } from '../../scene/sun.ts';
import { PANORAMA_HEIGHT, PANORAMA_WIDTH } from '../../shading/texture/panorama.ts';
import type { BabylonHost } from './host.ts';
import { drawAndRead } from './probe.ts';

const HEMISPHERIC_LIGHT = 3;
const [SKYBOX_MODE, INVCUBIC_MODE] = [5, 6];
/** The mip level with faces this wide has no texel that could lie between the nine reads of a pixel. */
const FACE_TEXELS = 64;

/** What PBRMaterial and OpenPBRMaterial keep. */
interface Lit {
  _reflectionTexture?: BaseTexture | null;
  _radianceTexture?: BaseTexture | null;
  _environmentIntensity?: number;
  ambientColor?: Color3;
}

const mapOf = (material: Lit): BaseTexture | undefined =>
  ('_environmentIntensity' in material && (material._reflectionTexture ?? material._radianceTexture)) || undefined;

/** `how` holds the mip level, the power that decodes colour, and 1 if colour is divided by alpha. */
function fragmentShader(wgsl: boolean): string {
  const functions = shaderText([panoramaRay, panoramaTexel], wgsl ? 'wgsl' : 'glsl');
  const along = (vec2: string, uv: string): string =>
    `${panoramaRay.name}(${uv}*${vec2}(${PANORAMA_WIDTH}.,${PANORAMA_HEIGHT}.)+${vec2}(x,y)/3.)`;
  return wgsl
    ? `varying vUV: vec2f;\nuniform how: vec3f;\nvar map: texture_cube<f32>;\nvar mapSampler: sampler;\n${functions}
@fragment
fn main(input: FragmentInputs)->FragmentOutputs{
var sum=vec3f(0.);let how=uniforms.how;
for(var y=-1.;y<2.;y+=1.){for(var x=-1.;x<2.;x+=1.){
let texel=textureSampleLevel(map,mapSampler,${along('vec2f', 'input.vUV')},how.x);
sum+=pow(max(texel.rgb,vec3f(0.)),how.yyy)/mix(1.,texel.a,how.z);}}
fragmentOutputs.color=${panoramaTexel.name}(sum/9.);
}`
    : `varying vec2 vUV;\nuniform vec3 how;\nuniform samplerCube map;\n${functions}
void main(void){
vec3 sum=vec3(0.);
for(float y=-1.;y<2.;y++)for(float x=-1.;x<2.;x++){
vec4 texel=textureLod(map,${along('vec2', 'vUV')},how.x);
sum+=pow(max(texel.rgb,0.),how.yyy)/mix(1.,texel.a,how.z);}
gl_FragColor=${panoramaTexel.name}(sum/9.);
}`;
}

function drawPanorama(scene: Scene, cube: BaseTexture): Promise<Uint8Array> {
  const level = Math.max(Math.log2(cube.getSize().width / FACE_TEXELS), 0);
  const power = cube.isRGBD || cube.gammaSpace ? 2.2 : 1;
  return drawAndRead(scene, fragmentShader, cube, [level, power, +cube.isRGBD], PANORAMA_WIDTH, PANORAMA_HEIGHT);
}

export function skyReader(host: BabylonHost): SkyReader {
  const { scene } = host;
  const mean = [0, 0, 0];
  let light: HemisphericLight;
  const shinesOn = (mesh: object | undefined): boolean => host.shinesOn(light as never, mesh as never);
  return {
    mapOf,
    readLights(next, material: Lit | undefined) {
      for (let i = 0; scene.lightsEnabled && i < scene.lights.length; i++) {
        light = scene.lights[i] as HemisphericLight;
        if (light.getTypeID() !== HEMISPHERIC_LIGHT || !light.isEnabled()) continue;
        if (!holdsForMost(host.context.landmarks, shinesOn)) continue;
        const { above, below, axis } = next();
        light.diffuse.toArray(above);
        light.groundColor.toArray(below);
        light.direction.toArray(axis);
        for (let k = 0; k < 3; k++) {
          above[k] *= light.getScaledIntensity();
          below[k] *= light.intensity;
        }
      }
      if (!material?.ambientColor) return;
      const { above, below } = next();
      scene.ambientColor.toArray(above);
      material.ambientColor.toArray(below);
      for (let k = 0; k < 3; k++) below[k] = above[k] *= below[k];
    },
    readEnvironment(environment, material: Lit | undefined) {
      const shared = scene.environmentTexture;
      const cube = shared ?? (material && mapOf(material));
      const lights =
        !!cube?.isCube && cube.coordinatesMode !== SKYBOX_MODE && !cube.loadingError && scene.texturesEnabled;
      environment.map = lights ? cube : undefined;
      environment.loading = lights && !(cube.isReady() && (cube.irradianceTexture?.isReady() ?? true));
      if (!lights) return;
      // Not through the texture's getter, which would read the whole cube back to make them.
      const harmonics = cube.irradianceTexture ? undefined : cube._texture?._sphericalPolynomial?.preScaledHarmonics;
      harmonics?.l00.toArray(mean);
      environment.mean = harmonics && mean;
      environment.revision = cube.irradianceTexture ?? harmonics ?? cube._texture;
      const own = shared ? 1 : material!._environmentIntensity!;
      environment.intensity = cube.level * scene.iblIntensity * scene.environmentIntensity * own;
      const { m } = cube.getReflectionTextureMatrix();
      for (let column = 0; column < 3; column++) {
        environment.toMap[3 * column] = m[4 * column];
        environment.toMap[3 * column + 1] = m[4 * column + 1] * (cube.coordinatesMode === INVCUBIC_MODE ? -1 : 1);
        environment.toMap[3 * column + 2] = m[4 * column + 2] * (scene.useRightHandedSystem === cube.invertZ ? 1 : -1);
      }
    },
    async drawPanoramas(cube: BaseTexture) {
      const radiance = await drawPanorama(scene, cube);
      return cube.irradianceTexture?.isCube
        ? [radiance, await drawPanorama(scene, cube.irradianceTexture)]
        : [radiance];
    },
  };
}

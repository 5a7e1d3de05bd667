/** StandardMaterial lights in gamma space, so values are converted on the way in and out. */
import { ifdef, type Injection } from './inject.ts';
import {
  BEFORE_LIGHT_LOOP,
  cutoutStage,
  declareFragment,
  eachLight,
  hemisphericSum,
  surfaceStage,
  type Encode,
  type Target,
} from './lights.ts';

export const gamma: Encode = (factor) => `toGammaSpace(${factor})`;

export function standardInjections(target: Target): Injection[] {
  const { patch, language } = target;
  const cutout = `${cutoutStage(target, 'I.vDiffuseUV')}baseColor.a=min(baseColor.a*ogCutout.gain,1.);`;
  const surface = surfaceStage(target, {
    bakedOcclusion: 'toLinearSpace(baseAmbientColor).r',
    albedo: 'toLinearSpace(baseColor.rgb*diffuseColor)',
  });
  const ambient = patch.run('ambient', language, { stock: 'toLinearSpace(ogStock+U.vAmbientColor)' });
  const outgoing = patch.run('outgoing', language, {
    radiance: 'max(toLinearSpace(max(color.rgb,vec3(0.)))+ogAdded+ogAmbient.added,vec3(0.))',
  });
  return [
    [/baseColor=\w+\(diffuseSampler[^;]*;/g, patch.has('cutout') && `$0${ifdef('ALPHATEST', cutout)}`],
    [
      'CUSTOM_FRAGMENT_BEFORE_LIGHTS',
      `${surface}diffuseColor=max(diffuseColor,vec3(1e-3));
baseColor=vec4(${gamma('ogSurface.albedo')}/diffuseColor,baseColor.a);`,
    ],
    [
      BEFORE_LIGHT_LOOP,
      `${hemisphericSum(target)}\n${ambient}\nspecularColor*=${gamma('vec3(ogSurface.specular)')};$0`,
    ],
    eachLight(target, false, gamma),
    [/\+(?:uniforms\.)?vAmbientColor,(?=0|vec3f)/g, `+U.vAmbientColor*${gamma('ogAmbient.diffuse')},`],
    [/\+reflectionColor\.rgb\+/g, `+reflectionColor.rgb*${gamma('ogAmbient.reflection')}+`],
    ['CUSTOM_FRAGMENT_BEFORE_FOG', `${outgoing}color=vec4(${gamma('ogOutgoing.radiance')},color.a);`],
    ['CUSTOM_FRAGMENT_DEFINITIONS', declareFragment(target)],
  ];
}

/** Where the fragment stages go in PBRMaterial, whose lines a node material's PBR block shares. */
import { ifdef, when, type Injection } from './inject.ts';
import {
  BEFORE_LIGHT_LOOP,
  cutoutStage,
  declareFragment,
  eachLight,
  finalColorStage,
  hemisphericSum,
  surfaceStage,
  type Geometric,
  type Target,
} from './lights.ts';

interface Names {
  geometric?: Geometric;
  ambient: string;
}

export function pbrLighting(target: Target, { geometric, ambient }: Names): Injection[] {
  const { patch, language } = target;
  const surface = surfaceStage(
    target,
    {
      bakedOcclusion: 'ogStock.x',
      albedo: 'surfaceAlbedo',
      roughness: 'reflectivityOut.roughness',
      metalness: 'ogStock.y',
    },
    geometric,
  );
  const translucency = `ogSurface.transmittance=subSurfaceOut.transmittance;ogSurface.albedo*=1.-subSurfaceOut.translucencyIntensity;
subSurfaceOut.transmittance=vec3(0.);${ifdef('REFLECTION', 'subSurfaceOut.refractionIrradiance=vec3(0.);')}`;
  return [
    // The block runs twice: once to give the stage the stock values, and once with the stage's.
    [
      /reflectivityOut ?= ?reflectivityBlock\([^;]*\);/g,
      `ogOverride=vec3(0.);$0
ogStock=vec3(aoOut.ambientOcclusionColor.r,0.,0.);
${ifdef('METALLICWORKFLOW', 'ogStock.y=reflectivityOut.metallic;')}
${ifdef('METALLICWORKFLOW && REFLECTIVITY && AOSTOREINMETALMAPRED', 'ogStock.x=reflectivityOut.ambientOcclusionColor.r;')}
${surface}surfaceAlbedo=ogSurface.albedo;baseColor=surfaceAlbedo;ogOverride=vec3(ogSurface.metalness,ogSurface.roughness,1.);$0`,
    ],
    [
      'CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS',
      'metallicRoughness=mix(metallicRoughness,ogOverride.xy,ogOverride.z);',
    ],
    ['CUSTOM_FRAGMENT_UPDATE_MICROSURFACE', 'microSurface=mix(microSurface,1.-ogOverride.y,ogOverride.z);'],
    [
      BEFORE_LIGHT_LOOP,
      `${patch.transmits ? ifdef('SS_TRANSLUCENCY', `if${patch.transmits}{${translucency}}`) : ''}${hemisphericSum(target)}
ogStock=ogStock*U.vLightingIntensity.x+${ambient};
${ifdef('REFLECTION', 'ogStock+=reflectionOut.environmentIrradiance*U.vLightingIntensity.z;')}
${patch.run('ambient', language, { stock: 'ogStock' })}$0`,
    ],
    eachLight(target, true),
    [
      /(?:vec4 finalColor=|var finalColor: vec4f=)/g,
      `${when(
        '!defined(UNLIT)',
        `finalDiffuse=max(finalDiffuse+ogAdded*U.vLightingIntensity.x,vec3(0.))+ogAmbient.added;finalAmbient*=ogAmbient.diffuse;
${ifdef('SPECULARTERM', 'finalSpecularScaled*=ogSurface.specular;')}
${ifdef('REFLECTION', 'finalIrradiance*=ogAmbient.diffuse;finalRadianceScaled*=ogAmbient.reflection*ogSurface.specular;')}
${ifdef('REFLECTION && SHEEN && ENVIRONMENTBRDF', 'sheenOut.finalSheenRadianceScaled*=ogAmbient.diffuse;')}
${ifdef('REFLECTION && CLEARCOAT', 'clearcoatOut.finalClearCoatRadianceScaled*=ogAmbient.reflection;')}`,
      )}$0`,
    ],
    finalColorStage(target),
  ];
}

export function pbrInjections(target: Target): Injection[] {
  const cutout = (uv: string): string => `${cutoutStage(target, uv)}alpha*=ogCutout.gain;`;
  return [
    [
      'CUSTOM_FRAGMENT_UPDATE_ALBEDO',
      target.patch.has('cutout') &&
        ifdef(
          'ALPHATEST && OPACITY',
          `${cutout('I.vOpacityUV')}\n#elif defined(ALPHATEST) && defined(ALBEDO)\n${cutout('I.vAlbedoUV')}`,
        ),
    ],
    ...pbrLighting(target, { ambient: 'U.vAmbientColor' }),
    ['CUSTOM_FRAGMENT_DEFINITIONS', declareFragment(target)],
  ];
}

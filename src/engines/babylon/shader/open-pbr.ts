/** Where the fragment stages go in OpenPBRMaterial. It reads no shadow map, so the sun's colour is scaled instead. */
import { ifdef, when, type Injection } from './inject.ts';
import {
  cutoutStage,
  declareFragment,
  directStages,
  finalColorStage,
  hemisphericSum,
  surfaceStage,
  type Target,
} from './lights.ts';

export function openPbrInjections(target: Target): Injection[] {
  const { patch, language, lightCount } = target;
  const cutout = (uv: string): string => `${cutoutStage(target, uv)}alpha*=ogCutout.gain;`;
  const surface = surfaceStage(target, {
    bakedOcclusion: 'ambient_occlusion.x',
    albedo: 'base_color',
    roughness: 'specular_roughness',
    metalness: 'base_metalness',
  });
  const ambient = patch.run('ambient', language, { stock: 'ogStock' });
  const direct = directStages(target, {
    lit: 'lightColor$2*=ogSunlight.shadow*ogSunlight.visibility;',
    lamp: { info: 'preInfo$2', color: 'lightColor$2.rgb' },
  });
  return [
    [
      /if \(alpha<ALPHATESTVALUE\)/g,
      patch.has('cutout') &&
        `${ifdef(
          'BASE_COLOR && ALPHA_FROM_BASE_COLOR_TEXTURE',
          `${cutout('I.vBaseColorUV')}\n#elif defined(GEOMETRY_OPACITY)\n${cutout('I.vGeometryOpacityUV')}`,
        )}$0`,
    ],
    [
      'CUSTOM_FRAGMENT_BEFORE_LIGHTS',
      `${surface}base_color=ogSurface.albedo;specular_roughness=ogSurface.roughness;base_metalness=ogSurface.metalness;
specular_weight*=ogSurface.specular;${hemisphericSum(target)}${when('!defined(REFLECTION)', ambient)}`,
    ],
    [
      'CUSTOM_FRAGMENT_BEFORE_IBLLAYERCOMPOSITION',
      `ogStock+=slab_diffuse_ibl;${ambient}
slab_diffuse_ibl*=ogAmbient.diffuse;slab_translucent_base_ibl*=mix(ogAmbient.diffuse,vec3(1.),transmission_weight);
slab_glossy_ibl*=ogAmbient.reflection;slab_metal_ibl*=ogAmbient.reflection;slab_coat_ibl*=ogAmbient.reflection;
${ifdef('FUZZ && FUZZENVIRONMENTBRDF', 'slab_fuzz_ibl*=ogAmbient.diffuse;')}`,
    ],
    [/\blet (lightColor\d)/g, language === 'wgsl' && 'var $1', 'optional'],
    [/(preInfo(\d+)\.diffuseRoughness=base_diffuse_roughness;)/g, lightCount > 0 && `$1${direct}`],
    [
      /slab_diffuse=computeHemisphericDiffuseLighting\(preInfo(\d+)[^;]*;/g,
      lightCount > 0 && '$0slab_diffuse*=ogAmbient.diffuse;lightColor$1*=vec4(ogAmbient.reflection,1.);',
    ],
    [
      'CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION',
      'material_surface_direct=max(material_surface_direct+ogAdded,vec3(0.))+ogAmbient.added;',
    ],
    finalColorStage(target),
    ['CUSTOM_FRAGMENT_DEFINITIONS', declareFragment(target)],
  ];
}

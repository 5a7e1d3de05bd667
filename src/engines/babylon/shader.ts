/** Where a patch's stages go in Babylon's PBR and standard shaders. A key is a marker, or `!` and a pattern. */
import { TEXTURE_NAMES, type Language } from '../../patch/code.ts';
import {
  ATTRIBUTES,
  SUN_IRRADIANCE,
  textureName,
  TO_SUN,
  VARYINGS,
  WORLD_ORIGIN,
  type Patch,
} from '../../patch/patch.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { declareVariable, UNIFORMS } from '../../patch/uniforms.ts';

export type Injections = Record<string, string>;
export interface ShaderKind {
  language: Language;
  pbr: boolean;
  lightCount: number;
}

/** Instances that are meshes of their own change places in the buffer as they are culled, so each carries its number. */
export const INSTANCE_IDENTITY = 'ogInstanceIdentity';

const when = (condition: string, code: string): string => `\n#if ${condition}\n${code}\n#endif\n`;
const ifdef = (names: string, code: string): string => when(names.replace(/\w[\w$]*/g, 'defined($&)'), code);

/** Lines are written once for both languages: `U.`, `I.` and `O.` mark a uniform, an input and an output. */
function spell(injections: Injections, shader: 'vertex' | 'fragment', language: Language): Injections {
  const scopes: Record<string, string> = { U: 'uniforms.', I: `${shader}Inputs.`, O: 'vertexOutputs.' };
  const translate = (code: string): string =>
    language === 'glsl'
      ? code
          .replace(/\b[UIO]\./g, '')
          .replace(/\bI_PIXEL/g, 'gl_FragCoord.xy')
          // Babylon turns the first "varying" of each statement into "in" or "out", even inside a name.
          .replace(/\bvarying([AB])\b/g, 'blended$1')
      : code
          .replace(/\bI_PIXEL/g, 'I.position.xy')
          .replaceAll(`${UNIFORMS}[`, `U.${UNIFORMS}[`)
          .replace(/\b([UIO])\./g, (_, scope) => scopes[scope])
          .replace(/\bto(Linear|Gamma)Space\(/g, 'to$1SpaceVec3(');
  const spelled = Object.fromEntries(Object.entries(injections).map(([key, code]) => [key, translate(code)]));
  // Babylon hides WGSL's own `saturate` behind one that takes no vectors.
  return language === 'glsl' ? spelled : { ...spelled, '!fn saturate\\(': 'fn ogHiddenSaturate(' };
}

function declareIdentity(glsl: boolean): string {
  const float = (qualifier: string, name: string): string => `${qualifier} ${glsl ? `float ${name}` : `${name}: f32`};`;
  return float('uniform', IDENTITY) + ifdef('OG_INSTANCE_IDENTITY', float('attribute', INSTANCE_IDENTITY));
}

function declare(patch: Patch, shader: 'vertex' | 'fragment', language: Language): string {
  const glsl = language === 'glsl';
  const vec4 = (qualifier: string, name: string): string => `${qualifier} ${glsl ? `vec4 ${name}` : `${name}: vec4f`};`;
  const count = patch.uniforms.length / 4;
  const texture = ({ type }: Patch['textures'][number], i: number): string =>
    glsl
      ? `uniform highp ${TEXTURE_NAMES[type][0]} ${textureName(i)};`
      : `var ${textureName(i)}: ${TEXTURE_NAMES[type][1]};\nvar ${textureName(i)}Sampler: ${TEXTURE_NAMES[type][2]};`;
  const vertexCalls = patch.run('vertex', language, {});
  return [
    glsl ? `uniform vec4 ${UNIFORMS}[${count}];` : `uniform ${UNIFORMS}: array<vec4f, ${count}>;`,
    glsl ? '' : '#define DISABLE_UNIFORMITY_ANALYSIS',
    ...patch.textures.map((slot, i) =>
      shader === 'fragment' || vertexCalls.includes(textureName(i)) ? texture(slot, i) : '',
    ),
    ...(patch.varyings ? VARYINGS.map((name) => vec4('varying', name)) : []),
    ...(patch.attributes && shader === 'vertex' ? ATTRIBUTES.map((name) => vec4('attribute', name)) : []),
    patch.identifies && shader === 'vertex' ? declareIdentity(glsl) : '',
    patch.declarations(shader, language),
  ].join('\n');
}

const variables = (names: string[], language: Language): string =>
  names.map((name) => declareVariable(name, language === 'glsl' ? 'vec3' : 'vec3f', language)).join('');

export function vertexInjections(patch: Patch, { language }: ShaderKind): Injections {
  const run = patch.run('vertex', language, {
    localPosition: 'positionUpdated',
    localNormal: 'ogNormal',
    uv: 'ogUv.xy',
    axisX: 'finalWorld[0].xyz',
    axisY: 'finalWorld[1].xyz',
    axisZ: 'finalWorld[2].xyz',
    origin: `finalWorld[3].xyz+${WORLD_ORIGIN}`,
    identity: patch.identifies && 'ogUv.z',
    attributeA: patch.attributes && `I.${ATTRIBUTES[0]}`,
    attributeB: patch.attributes && `I.${ATTRIBUTES[1]}`,
  });
  const injections = {
    CUSTOM_VERTEX_DEFINITIONS: declare(patch, 'vertex', language) + variables(['ogNormal', 'ogUv'], language),
    CUSTOM_VERTEX_UPDATE_WORLDPOS: [
      `ogNormal=vec3(0.,1.,0.);ogUv=vec3(0.);`,
      ifdef('NORMAL', 'ogNormal=normalUpdated;'),
      ifdef('UV1', 'ogUv=vec3(uvUpdated,0.);'),
      patch.identifies
        ? `ogUv.z=U.${IDENTITY}+${language === 'glsl' ? 'float(gl_InstanceID)' : 'f32(I.instanceIndex)'};` +
          ifdef('OG_INSTANCE_IDENTITY', `ogUv.z=I.${INSTANCE_IDENTITY};`)
        : '',
      run,
      patch.varyings ? 'O.ogVaryingA=ogVertex.varyingA;O.ogVaryingB=ogVertex.varyingB;' : '',
      'worldPos+=vec4(ogVertex.offset,0.);O.vPositionW=worldPos.xyz;',
    ].join(''),
    '!(lightMatrix\\d*(?:\\[\\w\\])?\\*)worldPos;': '$1(worldPos+vec4(ogVertex.shadowOffset,0.));',
  };
  // The keys are collected before there is anything to inject, so they are always present.
  const wanted = Object.entries(injections).map(([key, code]) => [key, patch.has('vertex') ? code : '']);
  return spell(Object.fromEntries(wanted), 'vertex', language);
}

function surfaceStage(patch: Patch, language: Language, fields: Record<string, string>): string {
  const run = patch.run('surface', language, {
    position: `I.vPositionW+${WORLD_ORIGIN}`,
    view: 'viewDirectionW',
    smoothNormal: 'ogSmooth',
    normal: 'normalW',
    pixel: 'I_PIXEL',
    varyingA: patch.varyings && `I.${VARYINGS[0]}`,
    varyingB: patch.varyings && `I.${VARYINGS[1]}`,
    ...fields,
  });
  const smooth = 'ogSmooth=normalize(I.vNormalW);ogSmooth*=step(0.,dot(ogSmooth,normalW))*2.-1.;';
  return `ogSmooth=normalW;${ifdef('NORMAL', smooth)}${run}normalW=ogSurface.normal;\n`;
}

/** Hemispheric lights are direct lights in Babylon. They are summed first, so that the light loop can scale them. */
function hemisphericSum({ lightCount }: ShaderKind): string {
  const light = (i: number): string => {
    const towards = (cosine: string): string =>
      `mix(light${i}.vLightGround,light${i}.vLightDiffuse.rgb,${cosine}*.5+.5)`;
    const sums = `ogStock+=${towards(`dot(normalW,light${i}.vLightData.xyz)`)};ogZenith+=${towards(`light${i}.vLightData.y`)};`;
    return ifdef(`HEMILIGHT${i}`, sums);
  };
  return `ogStock=vec3(0.);ogZenith=vec3(0.);ogAdded=vec3(0.);${Array.from({ length: lightCount }, (_, i) => light(i)).join('')}`;
}

/** Runs for light `$2`, once its lobes and its shadow are known. `encode` gives a factor in the shader's own space. */
function lightStages(patch: Patch, { language, pbr }: ShaderKind, encode: (factor: string) => string): string {
  const sun = (mapped: string): string => patch.run('sun', language, { shadow: 'shadow', mapped });
  const lamp = `${patch.run('lamp', language, { toLight: 'preInfo.L' })}ogAdded+=ogLamp.lobes*diffuse$2.rgb*(preInfo.attenuation*shadow);`;
  const lamps = pbr && patch.has('lamp') ? lamp : '';
  const hemispheric = [
    `info.diffuse*=${encode('ogAmbient.diffuse')};`,
    ifdef('SPECULARTERM', `info.specular*=${encode('ogAmbient.reflection')};`),
    pbr ? ifdef('SHEEN', 'info.sheen*=ogAmbient.diffuse;') : '',
    pbr ? ifdef('CLEARCOAT', 'info.clearCoat*=vec4(ogAmbient.reflection,1.);') : '',
  ];
  const isSun = `dot(-normalize(light$2.vLightData.xyz),${TO_SUN})>.9999&&length(${SUN_IRRADIANCE})>0.`;
  const directional = `if(${isSun}){
${ifdef('SHADOW$2', `${sun('1.0')}\n#else\n${sun('0.0')}`)}
ogAdded+=ogSunlight.lobes*${SUN_IRRADIANCE}*(ogSunlight.shadow*ogSunlight.visibility);
shadow=ogSunlight.shadow*${encode('vec3(ogSunlight.visibility)')}.x;
}else{${lamps}}`;
  return (
    ifdef('HEMILIGHT$2', hemispheric.join('')) +
    ifdef('DIRLIGHT$2', directional) +
    ifdef('POINTLIGHT$2 || SPOTLIGHT$2', lamps)
  );
}

const BEFORE_LIGHT_LOOP = '!(?:vec3 diffuseBase=vec3|var diffuseBase: vec3f= ?vec3f)\\(0[^;]*;';
const EACH_LIGHT = '!(#define CUSTOM_LIGHT(\\d+)_COLOR[^]*?)aggShadow\\+=shadow;';

function pbrInjections(patch: Patch, kind: ShaderKind): Injections {
  const { language } = kind;
  const cutout = (uv: string): string =>
    `${patch.run('cutout', language, { uv, pixel: 'I_PIXEL', varyingA: patch.varyings && `I.${VARYINGS[0]}` })}alpha*=ogCutout.gain;`;
  const surface = surfaceStage(patch, language, {
    bakedOcclusion: 'ogStock.x',
    albedo: 'surfaceAlbedo',
    roughness: 'reflectivityOut.roughness',
    metalness: 'ogStock.y',
  });
  const zenith = `computeEnvironmentIrradiance((U.reflectionMatrix*vec4(0.,1.,0.,0.)).xyz)*U.vReflectionColor.rgb*U.vReflectionInfos.x`;
  const translucency = `ogSurface.transmittance=subSurfaceOut.transmittance;ogSurface.albedo*=1.-subSurfaceOut.translucencyIntensity;
subSurfaceOut.transmittance=vec3(0.);${ifdef('REFLECTION', 'subSurfaceOut.refractionIrradiance=vec3(0.);')}`;
  return {
    CUSTOM_FRAGMENT_UPDATE_ALBEDO: patch.has('cutout')
      ? ifdef(
          'ALPHATEST && OPACITY',
          `${cutout('I.vOpacityUV')}\n#elif defined(ALPHATEST) && defined(ALBEDO)\n${cutout('I.vAlbedoUV')}`,
        )
      : '',
    // The block runs twice: once to give the stage the stock values, and once with the stage's.
    '!reflectivityOut=reflectivityBlock\\([^;]*\\);': `ogOverride=vec3(0.);$0
ogStock=vec3(aoOut.ambientOcclusionColor.r,0.,0.);
${ifdef('METALLICWORKFLOW', 'ogStock.y=reflectivityOut.metallic;')}
${ifdef('METALLICWORKFLOW && REFLECTIVITY && AOSTOREINMETALMAPRED', 'ogStock.x=reflectivityOut.ambientOcclusionColor.r;')}
${surface}surfaceAlbedo=ogSurface.albedo;baseColor=surfaceAlbedo;ogOverride=vec3(ogSurface.metalness,ogSurface.roughness,1.);$0`,
    CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: 'metallicRoughness=mix(metallicRoughness,ogOverride.xy,ogOverride.z);',
    CUSTOM_FRAGMENT_UPDATE_MICROSURFACE: 'microSurface=mix(microSurface,1.-ogOverride.y,ogOverride.z);',
    [BEFORE_LIGHT_LOOP]: `${patch.transmits ? ifdef('SS_TRANSLUCENCY', `if${patch.transmits}{${translucency}}`) : ''}${hemisphericSum(kind)}
ogStock=ogStock*U.vLightingIntensity.x+U.vAmbientColor;ogZenith=ogZenith*U.vLightingIntensity.x+U.vAmbientColor;
${ifdef('REFLECTION', 'ogStock+=reflectionOut.environmentIrradiance*U.vLightingIntensity.z;')}
${ifdef('REFLECTION && USESPHERICALFROMREFLECTIONMAP', `ogZenith+=${zenith}*U.vLightingIntensity.z;`)}
${patch.run('ambient', language, { stock: 'ogStock', zenith: 'ogZenith' })}$0`,
    [EACH_LIGHT]: `$1${lightStages(patch, kind, (factor) => factor)}aggShadow+=shadow;`,
    CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: when(
      '!defined(UNLIT)',
      `finalDiffuse=max(finalDiffuse+ogAdded*U.vLightingIntensity.x,vec3(0.))+ogAmbient.added;finalAmbient*=ogAmbient.diffuse;
${ifdef('SPECULARTERM', 'finalSpecularScaled*=ogSurface.specular;')}
${ifdef('REFLECTION', 'finalIrradiance*=ogAmbient.diffuse;finalRadianceScaled*=ogAmbient.reflection*ogSurface.specular;')}
${ifdef('REFLECTION && SHEEN && ENVIRONMENTBRDF', 'sheenOut.finalSheenRadianceScaled*=ogAmbient.diffuse;')}
${ifdef('REFLECTION && CLEARCOAT', 'clearcoatOut.finalClearCoatRadianceScaled*=ogAmbient.reflection;')}`,
    ),
    CUSTOM_FRAGMENT_BEFORE_FOG: patch.has('outgoing')
      ? `${patch.run('outgoing', language, { radiance: 'finalColor.rgb' })}finalColor=vec4(ogOutgoing.radiance,finalColor.a);`
      : '',
  };
}

/** StandardMaterial lights in gamma space, so values are converted on the way in and out. */
function standardInjections(patch: Patch, kind: ShaderKind): Injections {
  const { language } = kind;
  const gamma = (factor: string): string => `toGammaSpace(${factor})`;
  const cutout = `${patch.run('cutout', language, { uv: 'I.vDiffuseUV', pixel: 'I_PIXEL', varyingA: patch.varyings && `I.${VARYINGS[0]}` })}baseColor.a=min(baseColor.a*ogCutout.gain,1.);`;
  const surface = surfaceStage(patch, language, {
    bakedOcclusion: 'toLinearSpace(baseAmbientColor).r',
    albedo: 'toLinearSpace(baseColor.rgb*diffuseColor)',
  });
  const outgoing = patch.run('outgoing', language, {
    radiance: 'max(toLinearSpace(max(color.rgb,vec3(0.)))+ogAdded+ogAmbient.added,vec3(0.))',
  });
  return {
    '!baseColor=\\w+\\(diffuseSampler[^;]*;': patch.has('cutout') ? `$0${ifdef('ALPHATEST', cutout)}` : '',
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `${surface}diffuseColor=max(diffuseColor,vec3(1e-3));
baseColor=vec4(${gamma('ogSurface.albedo')}/diffuseColor,baseColor.a);`,
    [BEFORE_LIGHT_LOOP]: `${hemisphericSum(kind)}
${patch.run('ambient', language, { stock: 'toLinearSpace(ogStock+U.vAmbientColor)', zenith: 'toLinearSpace(ogZenith+U.vAmbientColor)' })}
specularColor*=${gamma('vec3(ogSurface.specular)')};$0`,
    [EACH_LIGHT]: `$1${lightStages(patch, kind, gamma)}aggShadow+=shadow;`,
    '!\\+(?:uniforms\\.)?vAmbientColor,(?=0|vec3f)': `+U.vAmbientColor*${gamma('ogAmbient.diffuse')},`,
    '!\\+reflectionColor\\.rgb\\+': `+reflectionColor.rgb*${gamma('ogAmbient.reflection')}+`,
    CUSTOM_FRAGMENT_BEFORE_FOG: `${outgoing}color=vec4(${gamma('ogOutgoing.radiance')},color.a);`,
  };
}

export function fragmentInjections(patch: Patch, kind: ShaderKind): Injections {
  const own = variables(['ogSmooth', 'ogStock', 'ogZenith', 'ogAdded', 'ogOverride'], kind.language);
  const injections = {
    CUSTOM_FRAGMENT_DEFINITIONS: declare(patch, 'fragment', kind.language) + own,
    ...(kind.pbr ? pbrInjections : standardInjections)(patch, kind),
  };
  return spell(injections, 'fragment', kind.language);
}

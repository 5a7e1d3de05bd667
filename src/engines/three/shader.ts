/** Where a patch's stages go in WebGLRenderer's lit shaders. */
import { REVISION, ShaderChunk } from 'three';
import { TEXTURE_NAMES, typeName } from '../../patch/code.ts';
import {
  fieldsFrom,
  pixelSteps,
  SUN_IRRADIANCE,
  textureName,
  TO_SUN,
  type Patch,
  type Shader,
} from '../../patch/patch.ts';
import { HOLD_DISCARDS } from '../../patch/discards.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import type { LitKind } from '../three-common/materials.ts';

const MATERIAL_STRUCTS = { Standard: 'Physical', Lambert: 'Lambert', Phong: 'BlinnPhong', Toon: 'Toon' };
const MAIN = 'void main() {';

/** Anchors stay in place, for hooks that run after ours. */
function insertBefore(source: string, insertions: Record<string, string | false>): string {
  for (const [name, code] of Object.entries(insertions)) {
    if (!code) continue;
    const anchor = name === MAIN ? name : `#include <${name}>`;
    const at = source.indexOf(anchor);
    if (at < 0) throw new Error(`oldgrowth: "${anchor}" is missing from a material's shader in three r${REVISION}.`);
    source = `${source.slice(0, at)}\n${code}\n${source.slice(at)}`;
  }
  return source;
}

const when = (condition: string, code: string): string => `\n#if ${condition}\n${code}\n#endif\n`;
const toWorld = (direction: string): string => `(vec4(${direction},0.)*viewMatrix).xyz`;
const strength = (color: string): string => `dot(${color},vec3(1.))`;

function declare(patch: Patch, shader: Shader): string {
  return [
    `uniform vec4 ${UNIFORMS}[${patch.uniforms.length / 4}];`,
    ...patch.textures.map(({ type, shaders }, i) =>
      shaders.has(shader) ? `uniform highp ${TEXTURE_NAMES[type][0]} ${textureName(i)};` : '',
    ),
    ...patch.varyings.map(({ name, type }) => `varying ${typeName(type, 'glsl')} ${name};`),
    ...(shader === 'vertex' ? patch.attributes : []).map(
      ({ name, type }) => `attribute ${typeName(type, 'glsl')} ${name};`,
    ),
    patch.identifies && shader === 'vertex' ? `uniform float ${IDENTITY};` : '',
    patch.declarations(shader, 'glsl'),
  ].join('\n');
}

/** A depth material has no `objectNormal`, and gives its attribute's name. */
export function patchVertexShader(source: string, patch: Patch, localNormal = 'objectNormal'): string {
  if (!patch.has('vertex')) return source;
  const run = patch.run('vertex', 'glsl', {
    position: '(ogModel*vec4(transformed,1.)).xyz',
    localPosition: 'transformed',
    localNormal,
    uv: 'uv',
    axisX: 'ogModel[0].xyz',
    axisY: 'ogModel[1].xyz',
    axisZ: 'ogModel[2].xyz',
    origin: 'ogModel[3].xyz',
    identity: patch.identifies && `${IDENTITY}+ogInstance`,
    ...fieldsFrom(patch.attributes, String),
  });
  return insertBefore(source, {
    [MAIN]: declare(patch, 'vertex'),
    project_vertex: [
      'mat4 ogModel=modelMatrix;float ogInstance=float(gl_InstanceID);',
      when('defined(USE_INSTANCING)', 'ogModel*=instanceMatrix;'),
      when('defined(USE_BATCHING)', 'ogModel*=batchingMatrix;ogInstance=getIndirectIndex(gl_DrawID);'),
      run,
      ...patch.varyings.map(({ name, value, attribute }) => `${name}=${attribute ?? value};`),
      patch.writes('vertex', 'offset') ? 'transformed+=inverse(mat3(ogModel))*ogVertex.offset;' : '',
    ].join(''),
    shadowmap_vertex:
      patch.writes('vertex', 'shadowOffset') &&
      when('defined(USE_SHADOWMAP)', 'worldPosition.xyz+=ogVertex.shadowOffset;'),
  });
}

/** Lights reach `RE_Direct` with their shadow multiplied in and without their type, so the sun is noted before. */
function directLight(patch: Patch, kind: LitKind): string {
  const noteSun = (info: string): string => `#define ${info}(a,b) ${info}(a,b);ogNoteSun(b)\n`;
  const severalCandidates = `NUM_DIR_LIGHTS${ShaderChunk.lights_pars_begin.includes('NUM_SUN_LIGHTS') ? '+NUM_SUN_LIGHTS' : ''}>1`;
  const lamp = patch.has('lamp')
    ? `else{${patch.run('lamp', 'glsl', { toLight: toWorld('light.direction') })}
      total.directDiffuse+=ogLamp.lobes*light.color;}`
    : '';
  return `bool ogIsSun=false;
void ogNoteSun(IncidentLight light){
  ogIsSun=abs(${strength('light.color')}-${strength(SUN_IRRADIANCE)})<.01*${strength(SUN_IRRADIANCE)};
  ${when(severalCandidates, `ogIsSun=ogIsSun&&dot(${toWorld('light.direction')},${TO_SUN})>.9999;`)}
}
void ogDirect(IncidentLight light,vec3 p,vec3 n,vec3 v,vec3 coat,const in ${MATERIAL_STRUCTS[kind]}Material material,inout ReflectedLight total){
  if(ogIsSun){
    ${patch.run('sun', 'glsl', { shadow: `${strength('light.color')}/${strength(SUN_IRRADIANCE)}`, mapped: 'float(receiveShadow)' })}
    light.color=${SUN_IRRADIANCE}*(ogSunlight.shadow*ogSunlight.visibility);
    total.directDiffuse+=ogSunlight.lobes*light.color;
  }${lamp}
  ogIsSun=false;
  RE_Direct(light,p,n,v,coat,material,total);
}
#undef RE_Direct
#define RE_Direct ogDirect
${noteSun('getDirectionalLightInfo')}${noteSun('getSunLightInfo')}`;
}

function surface(patch: Patch, kind: LitKind): string {
  const physical = kind === 'Standard';
  const run = patch.run('surface', 'glsl', {
    position: 'cameraPosition+ogFromEye',
    ...pixelSteps('ogFromEye', 'glsl'),
    view: `isOrthographic?${toWorld('0.,0.,1.')}:-ogFromEye*inversesqrt(dot(vViewPosition,vViewPosition))`,
    smoothNormal: toWorld('nonPerturbedNormal'),
    normal: toWorld('normal'),
    pixel: 'gl_FragCoord.xy',
    ...fieldsFrom(patch.varyings, String),
    bakedOcclusion: 'ogBaked',
    albedo: 'diffuseColor.rgb',
    roughness: physical && 'roughnessFactor',
    metalness: physical && 'metalnessFactor',
  });
  return `vec3 ogFromEye=${toWorld('-vViewPosition')};float ogBaked=1.;${when('defined(USE_AOMAP)', 'ogBaked=mix(1.,texture2D(aoMap,vAoMapUv).r,aoMapIntensity);')}
${run}
diffuseColor.rgb=ogSurface.albedo;
${patch.writes('surface', 'normal') ? 'normal=mat3(viewMatrix)*ogSurface.normal;' : ''}
${physical ? 'roughnessFactor=ogSurface.roughness;metalnessFactor=ogSurface.metalness;' : ''}`;
}

function ambient(patch: Patch): string {
  // Older releases keep the environment's irradiance apart.
  const apart = ShaderChunk.lights_fragment_maps.includes('iblIrradiance');
  const run = patch.run('ambient', 'glsl', {
    stock: `(irradiance${apart ? '+iblIrradiance' : ''})*RECIPROCAL_PI`,
  });
  return `${run}
reflectedLight.indirectDiffuse*=ogAmbient.diffuse;
reflectedLight.directDiffuse=max(reflectedLight.directDiffuse,0.)+ogAmbient.added;
reflectedLight.indirectSpecular*=ogAmbient.reflection*ogSurface.specular;
reflectedLight.directSpecular*=ogSurface.specular;
${when('defined(USE_SHEEN)', 'sheenSpecularIndirect*=ogAmbient.diffuse;')}
${when('defined(USE_CLEARCOAT)', 'clearcoatSpecularIndirect*=ogAmbient.reflection;')}`;
}

export function patchFragmentShader(source: string, patch: Patch, kind: LitKind, holdsDiscards: boolean): string {
  const cutout = (uv: string): string =>
    `${patch.run('cutout', 'glsl', { uv, pixel: 'gl_FragCoord.xy', ...fieldsFrom(patch.varyings, String) })}diffuseColor.a=min(diffuseColor.a*ogCutout.gain,1.);`;
  const outgoing = `${patch.run('outgoing', 'glsl', { radiance: 'outgoingLight' })}outgoingLight=ogOutgoing.radiance;`;
  return insertBefore(source, {
    [MAIN]: declare(patch, 'fragment') + directLight(patch, kind) + (holdsDiscards ? HOLD_DISCARDS : ''),
    alphatest_fragment:
      patch.has('cutout') &&
      when('defined(USE_ALPHAMAP)', `${cutout('vAlphaMapUv')}\n#elif defined(USE_MAP)\n${cutout('vMapUv')}`),
    [`lights_${kind === 'Standard' ? 'physical' : kind.toLowerCase()}_fragment`]: surface(patch, kind),
    aomap_fragment: ambient(patch),
    opaque_fragment: patch.has('outgoing') && outgoing,
  });
}

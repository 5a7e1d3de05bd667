/** A patch's declarations, and its vertex stage. */
import { TEXTURE_NAMES, typeName, type Language, type PlainType } from '../../../patch/code.ts';
import { IDENTITY } from '../../../patch/identity.ts';
import { fieldsFrom, textureName, WORLD_ORIGIN, type Patch, type Shader } from '../../../patch/patch.ts';
import { declareVariable, UNIFORMS } from '../../../patch/uniforms.ts';
import { ifdef, type Injection } from './inject.ts';

/** Instances that are meshes of their own change places in the buffer as they are culled, so each carries its number. */
export const INSTANCE_IDENTITY = 'ogInstanceIdentity';

/** `scratch` names variables of three floats for the adapter's own lines. */
export function declare(patch: Patch, shader: Shader, language: Language, scratch: readonly string[]): string {
  const glsl = language === 'glsl';
  const one = (qualifier: string, name: string, type: PlainType): string =>
    `${qualifier} ${glsl ? `${typeName(type, language)} ${name}` : `${name}: ${typeName(type, language)}`};`;
  const count = patch.uniforms.length / 4;
  const texture = ({ type }: Patch['textures'][number], i: number): string =>
    glsl
      ? `uniform highp ${TEXTURE_NAMES[type][0]} ${textureName(i)};`
      : `var ${textureName(i)}: ${TEXTURE_NAMES[type][1]};\nvar ${textureName(i)}Sampler: ${TEXTURE_NAMES[type][2]};`;
  return [
    glsl ? `uniform vec4 ${UNIFORMS}[${count}];` : `uniform ${UNIFORMS}: array<vec4f, ${count}>;`,
    glsl ? '' : '#define DISABLE_UNIFORMITY_ANALYSIS',
    ...patch.textures.map((slot, i) => (slot.shaders.has(shader) ? texture(slot, i) : '')),
    ...patch.varyings.map(({ name, type }) => one('varying', name, type)),
    ...(shader === 'vertex' ? patch.attributes : []).map(({ name, type }) => one('attribute', name, type)),
    patch.identifies && shader === 'vertex'
      ? one('uniform', IDENTITY, 'number') +
        ifdef('OG_INSTANCE_IDENTITY', one('attribute', INSTANCE_IDENTITY, 'number'))
      : '',
    patch.declarations(shader, language),
    ...scratch.map((name) => declareVariable(name, typeName('Vec3', language), language)),
  ].join('\n');
}

/** In WGSL each cascade's depth takes a whole varying. As one vector, a light's four leave three for us. */
export const packCascadeDepths = (source: string): string =>
  source
    .replace(/varying vDepthMetric(\d+)_(\d): f32;/g, (_, light, i) =>
      i === '0' ? `varying ogDepths${light}: vec4f;` : '',
    )
    .replace(/\.vDepthMetric(\d+)_(\d)\b/g, '.ogDepths$1[$2]');

export function vertexInjections(patch: Patch, language: Language): Injection[] {
  if (!patch.has('vertex')) return [];
  const run = patch.run('vertex', language, {
    position: `worldPos.xyz+${WORLD_ORIGIN}`,
    localPosition: 'positionUpdated',
    localNormal: 'ogNormal',
    uv: 'ogUv.xy',
    axisX: 'finalWorld[0].xyz',
    axisY: 'finalWorld[1].xyz',
    axisZ: 'finalWorld[2].xyz',
    origin: `finalWorld[3].xyz+${WORLD_ORIGIN}`,
    identity: patch.identifies && 'ogUv.z',
    ...fieldsFrom(patch.attributes, (name) => `I.${name}`),
  });
  const stage = [
    `ogNormal=vec3(0.,1.,0.);ogUv=vec3(0.);`,
    ifdef('NORMAL', 'ogNormal=normalUpdated;'),
    ifdef('UV1', 'ogUv=vec3(uvUpdated,0.);'),
    patch.identifies
      ? `ogUv.z=U.${IDENTITY}+${language === 'glsl' ? 'float(gl_InstanceID)' : 'f32(I.instanceIndex)'};` +
        ifdef('OG_INSTANCE_IDENTITY', `ogUv.z=I.${INSTANCE_IDENTITY};`)
      : '',
    run,
    ...patch.varyings.map(({ name, value, attribute }) => `O.${name}=${attribute ? `I.${attribute}` : value};`),
    'worldPos+=vec4(ogVertex.offset,0.);O.vPositionW=worldPos.xyz;',
  ];
  return [
    ['CUSTOM_VERTEX_DEFINITIONS', declare(patch, 'vertex', language, ['ogNormal', 'ogUv'])],
    ['CUSTOM_VERTEX_UPDATE_WORLDPOS', stage.join('')],
    // OpenPBRMaterial reads no shadow map.
    [/(lightMatrix\d*(?:\[\w\])?\*)worldPos;/g, '$1(worldPos+vec4(ogVertex.shadowOffset,0.));', 'optional'],
  ];
}

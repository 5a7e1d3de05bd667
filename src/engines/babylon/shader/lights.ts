/** The parts of the fragment stages that all of Babylon's lit materials share. */
import type { Language } from '../../../patch/code.ts';
import { HOLD_DISCARDS } from '../../../patch/discards.ts';
import { fieldsFrom, pixelSteps, SUN_IRRADIANCE, TO_SUN, WORLD_ORIGIN, type Patch } from '../../../patch/patch.ts';
import { FROM_ANCHOR } from './anchor.ts';
import { ifdef, when, type Injection } from './inject.ts';
import { declare } from './vertex.ts';

/** One program's patch, and what its lines must know of the shader. */
export interface Target {
  patch: Patch;
  language: Language;
  lightCount: number;
  holdsDiscards: boolean;
  /** The position comes in a varying, and so from the anchor. */
  anchored: boolean;
}

/** Turns a linear factor into one for the shader's own space. */
export type Encode = (factor: string) => string;

export const declareFragment = ({ patch, language, holdsDiscards }: Target): string =>
  declare(patch, 'fragment', language, ['ogSmooth', 'ogStock', 'ogAdded', 'ogOverride']) +
  (holdsDiscards ? when('!defined(UNLIT)', HOLD_DISCARDS) : '');

const varyingsOf = (patch: Patch): Record<string, string> => fieldsFrom(patch.varyings, (name) => `I.${name}`);

export const cutoutStage = ({ patch, language }: Target, uv: string): string =>
  patch.run('cutout', language, { uv, pixel: 'I_PIXEL', ...varyingsOf(patch) });

/** Where a shader keeps a pixel's place and its interpolated normal. */
export interface Geometric {
  position: string;
  normal: string;
}

const STOCK: Geometric = { position: 'I.vPositionW', normal: 'I.vNormalW' };

export function surfaceStage(
  { patch, language, anchored }: Target,
  fields: Record<string, string>,
  { position, normal }: Geometric = STOCK,
): string {
  const run = patch.run('surface', language, {
    position: `${position}+${WORLD_ORIGIN}`,
    ...pixelSteps(anchored ? `${FROM_ANCHOR}.xyz` : position, language),
    view: 'viewDirectionW',
    smoothNormal: 'ogSmooth',
    normal: 'normalW',
    pixel: 'I_PIXEL',
    ...varyingsOf(patch),
    ...fields,
  });
  const smooth = `ogSmooth=normalize(${normal});ogSmooth*=step(0.,dot(ogSmooth,normalW))*2.-1.;`;
  return `ogSmooth=normalW;${ifdef('NORMAL', smooth)}${run}normalW=ogSurface.normal;\n`;
}

/** Hemispheric lights are direct lights in Babylon. They are summed first, so that the light loop can scale them. */
export function hemisphericSum({ lightCount }: Target): string {
  const light = (i: number): string =>
    ifdef(
      `HEMILIGHT${i}`,
      `ogStock+=mix(light${i}.vLightGround,light${i}.vLightDiffuse.rgb,dot(normalW,light${i}.vLightData.xyz)*.5+.5);`,
    );
  return `ogStock=vec3(0.);ogAdded=vec3(0.);${Array.from({ length: lightCount }, (_, i) => light(i)).join('')}`;
}

/** The sun's stage, or a lamp's, for light `$2`. `lit` uses what the sun's stage has left. */
export function directStages(
  { patch, language }: Target,
  { shadow, lit, lamp }: { shadow?: string; lit: string; lamp?: { info: string; color: string } },
): string {
  const sun = (mapped: string): string => patch.run('sun', language, { shadow, mapped });
  const lamps =
    lamp && patch.has('lamp')
      ? `${patch.run('lamp', language, { toLight: `${lamp.info}.L` })}ogAdded+=ogLamp.lobes*${lamp.color}*(${lamp.info}.attenuation*${shadow ?? '1.'});`
      : '';
  const isSun = `dot(-normalize(light$2.vLightData.xyz),${TO_SUN})>.9999&&length(${SUN_IRRADIANCE})>0.`;
  const directional = `if(${isSun}){
${shadow ? ifdef('SHADOW$2', `${sun('1.0')}\n#else\n${sun('0.0')}`) : sun('0.0')}
ogAdded+=ogSunlight.lobes*${SUN_IRRADIANCE}*(ogSunlight.shadow*ogSunlight.visibility);
${lit}
}else{${lamps}}`;
  return ifdef('DIRLIGHT$2', directional) + ifdef('POINTLIGHT$2 || SPOTLIGHT$2', lamps);
}

/** For the light loop of PBRMaterial, StandardMaterial and node materials, once a light's lobes and shadow are known. */
export function eachLight(target: Target, pbr: boolean, encode: Encode = String): Injection {
  const hemispheric = [
    `info.diffuse*=${encode('ogAmbient.diffuse')};`,
    ifdef('SPECULARTERM', `info.specular*=${encode('ogAmbient.reflection')};`),
    pbr ? ifdef('SHEEN', 'info.sheen*=ogAmbient.diffuse;') : '',
    pbr ? ifdef('CLEARCOAT', 'info.clearCoat*=vec4(ogAmbient.reflection,1.);') : '',
  ];
  const direct = directStages(target, {
    shadow: 'shadow',
    lit: `shadow=ogSunlight.shadow*${encode('vec3(ogSunlight.visibility)')}.x;`,
    lamp: pbr ? { info: 'preInfo', color: 'diffuse$2.rgb' } : undefined,
  });
  return [
    /(#define CUSTOM_LIGHT(\d+)_COLOR[^]*?)aggShadow\+=shadow;/g,
    target.lightCount > 0 && `$1${ifdef('HEMILIGHT$2', hemispheric.join(''))}${direct}aggShadow+=shadow;`,
  ];
}

export const BEFORE_LIGHT_LOOP: RegExp = /(?:vec3 diffuseBase=vec3|var diffuseBase: vec3f= ?vec3f)\(0[^;]*;/g;

export const finalColorStage = ({ patch, language }: Target): Injection => [
  'CUSTOM_FRAGMENT_BEFORE_FOG',
  patch.has('outgoing') &&
    `${patch.run('outgoing', language, { radiance: 'finalColor.rgb' })}finalColor=vec4(ogOutgoing.radiance,finalColor.a);`,
];

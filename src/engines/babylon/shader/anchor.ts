/**
 * Babylon interpolates absolute world positions, which step by a millimetre at 10 km, so that their derivatives are
 * noise. The same varying is made to carry the position from an anchor near the eye, and each pixel adds that back.
 */
import type { Language } from '../../../patch/code.ts';
import type { Shader } from '../../../patch/patch.ts';
import type { Injection } from './inject.ts';

export const ANCHOR = 'ogAnchor';
/** A pixel's position from the anchor. */
export const FROM_ANCHOR = 'ogFromAnchor';

/** Within half of this of the origin the anchor is zero, and the engine's own numbers are not touched. */
const ANCHOR_STEP = 128;

export const anchorNear = (coordinate: number): number => ANCHOR_STEP * Math.round(coordinate / ANCHOR_STEP);

export interface PositionVarying {
  name: string;
  size: 3 | 4;
}

const MAIN_START = /\b(?:void|fn) main\([^{]*\{/;

export function anchorInjections({ name, size }: PositionVarying, shader: Shader, language: Language): Injection[] {
  const anchor = size === 3 ? `U.${ANCHOR}` : `vec4(U.${ANCHOR},0.)`;
  if (language === 'glsl')
    return [
      [new RegExp(`varying (vec\\d) ${name};`), `varying $1 ${FROM_ANCHOR};\n$1 ${name};\nuniform vec3 ${ANCHOR};\n`],
      shader === 'vertex'
        ? [/}\s*$/, `\n${FROM_ANCHOR}=${name}-${anchor};\n}`]
        : [MAIN_START, `$0\n${name}=${FROM_ANCHOR}+${anchor};\n`],
    ];
  const declaration: Injection = [new RegExp(`varying ${name}\\s*:[^;]*;`), `$0\nuniform ${ANCHOR}: vec3f;\n`];
  if (shader === 'vertex') return [declaration, [/}\s*$/, `\nO.${name}-=${anchor};\n}`]];
  return [
    declaration,
    [new RegExp(`\\binput\\.${name}\\b`, 'g'), `I.${name}`, 'optional'],
    [MAIN_START, `$0\nlet ${FROM_ANCHOR}=I.${name};I.${name}+=${anchor};\n`],
  ];
}

/** Puts our lines into Babylon's shader text, once its includes are expanded and before its conditions are resolved. */
import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Language } from '../../../patch/code.ts';
import type { Shader } from '../../../patch/patch.ts';
import { UNIFORMS } from '../../../patch/uniforms.ts';

/**
 * A place and its lines. The place is one of Babylon's markers, before which they go, or a pattern, whose every match
 * they replace; `$0` is the match. Lines are written once for both languages: `U.`, `I.` and `O.` mark a uniform, an
 * input and an output.
 */
export type Injection = readonly [place: string | RegExp, code: string | false, optional?: 'optional'];

export const when = (condition: string, code: string): string => `\n#if ${condition}\n${code}\n#endif\n`;
export const ifdef = (names: string, code: string): string => when(names.replace(/\w[\w$]*/g, 'defined($&)'), code);

function spell(code: string, shader: Shader, language: Language): string {
  const scopes: Record<string, string> = { U: 'uniforms.', I: `${shader}Inputs.`, O: 'vertexOutputs.' };
  return language === 'glsl'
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
}

export function inject(source: string, injections: readonly Injection[], shader: Shader, language: Language): string {
  // Babylon hides WGSL's own `saturate` behind one that takes no vectors.
  let text = source.replace('fn saturate(', 'fn ogHiddenSaturate(');
  for (const [place, code, optional] of injections) {
    if (!code) continue;
    const isMarker = typeof place === 'string';
    const pattern = isMarker ? new RegExp(`#define ${place}\\b`) : place;
    if (!optional && text.search(pattern) < 0)
      throw new Error(
        `oldgrowth: "${place}" is missing from a ${shader} shader in Babylon.js ${AbstractEngine.Version}.`,
      );
    const lines = spell(isMarker ? `\n${code}\n$0` : code, shader, language);
    text = text.replace(pattern, (...match) => lines.replace(/\$(\d)/g, (_, group) => match[group] ?? ''));
  }
  return text;
}

/** Shrinks one declaration. Its two texts are also made as alike as possible, so that the second compresses well. */

const shortName = (index: number): string =>
  String.fromCharCode(97 + (index % 26)) + (index < 26 ? '' : String.fromCharCode(64 + Math.floor(index / 26)));

/** naga zeroes the copy that a spread makes, though it is always assigned whole. */
const SPREAD_ZEROES = /(\bog_\w+ changed(?:_\d+)?)=[^;]*;/g;

/** The fewest digits that still name the same 32-bit float. */
function shortestFloat(literal: string): string {
  const exact = Math.fround(parseFloat(literal));
  let digits = 1;
  while (Math.fround(Number(exact.toPrecision(digits))) !== exact) digits++;
  const text = String(Number(exact.toPrecision(digits)));
  return /[.e]/.test(text) ? text.replace(/^0\./, '.') : `${text}.`;
}

/** A space stays between two signs, which would join into one. */
function tighten(text: string): string {
  return text
    .replace(/(?<![\w.])\d+(\.\d*)?(e[-+]?\d+)?f?(?![\w.])/g, shortestFloat)
    .replace(/\s+/g, ' ')
    .replace(/(?<![-+]) (?=[-+])| ?([^\w +-]) ?|(?<=[-+]) (?![-+])/g, '$1');
}

/** naga stores each call and load in a temporary. One that is used once, before anything is assigned, is put back. */
function inlineTemporaries(glsl: string): string {
  for (const name of new Set(glsl.match(/\b_e\d+\b/g))) {
    if (glsl.match(new RegExp(`\\b${name}\\b`, 'g'))!.length !== 2) continue;
    const useAfterDeclarations = new RegExp(`\\w+ ${name}=([^;]*);((?:\\w+ \\w+=[^;{}]*;)*?[^;{}]*?)\\b${name}\\b`);
    glsl = glsl.replace(useAfterDeclarations, (_, value, between) => `${between}${value}`);
  }
  return glsl;
}

/** Drops brackets that hold a whole argument or right-hand side, and those round a product within a sum. */
function dropBrackets(text: string): string {
  const open: { at: number; operators: string }[] = [];
  const dropped = new Set<number>();
  [...text].forEach((character, at) => {
    if (character === '(') open.push({ at, operators: '' });
    else if (character === ')') {
      const group = open.pop()!;
      const [before, after] = [text[group.at - 1], text[at + 1]];
      const comparison = before === '=' && /[<>=!]/.test(text[group.at - 2]);
      // WGSL would read `a<b,c>d` as a template.
      const whole = /[(,=]/.test(before) && /[),;]/.test(after) && !comparison && !/[<>]/.test(group.operators);
      const product = /^[*/]+$/.test(group.operators) && /[(,=+-]/.test(before) && /[),;+*/-]/.test(after);
      if (whole || product) {
        dropped.add(group.at).add(at);
        if (open.length) open.at(-1)!.operators += group.operators;
      }
    } else if (open.length && /[^\w.]/.test(character)) open.at(-1)!.operators += character;
  });
  return [...text].filter((_, at) => !dropped.has(at)).join('');
}

const rename = (text: string, names: ReadonlyMap<string, string>): string =>
  text.replace(/(?<![\w.])[a-z_]\w*(?![\w(])/gi, (word) => names.get(word) ?? word);

export function minify(wgslText: string, glslText: string): { wgsl: string; glsl: string } {
  const wgsl = tighten(wgslText);
  const glsl = inlineTemporaries(tighten(glslText)).replace(SPREAD_ZEROES, '$1;');
  if (wgsl.startsWith('struct')) return { wgsl, glsl };

  const wgslLocals = new Set(wgsl.match(/(?<=\b(?:let|var|const) )\w+|(?<=[(,])\w+(?=:)/g));
  const wgslNames = new Map([...wgslLocals].map((name, index) => [name, shortName(index)]));
  const glslNames = new Map<string, string>();
  let unused = wgslNames.size;
  for (const name of new Set(glsl.match(/(?<=\b(?:float|bool|u?int|[biu]?vec\d|og_\w+|sampler\w+) )\w+(?=[=,;)])/g))) {
    // naga numbers the names that a module repeats.
    const twin = wgslNames.get(name.replace(/_\d*$/, ''));
    glslNames.set(name, twin && ![...glslNames.values()].includes(twin) ? twin : shortName(unused++));
  }
  return {
    wgsl: dropBrackets(rename(wgsl, wgslNames)).replace(/\b(vec\d)f\((?=[^)])/g, (all, type) =>
      /vec\d[ui]/.test(wgsl) ? all : `${type}(`,
    ),
    glsl: dropBrackets(rename(glsl, glslNames)),
  };
}

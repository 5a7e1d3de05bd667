/**
 * WebGPU's compatibility mode limits the pairs of a texture and a sampler that a shader uses. Where a function is called
 * with several textures, Chromium pairs each of them with the samplers of all the others too.
 */
import { remember } from '../../core/remember.ts';

function argumentsFrom(text: string, start: number): string[] {
  const list = [''];
  for (let at = start, depth = 0; depth || text[at] !== ')'; at++) {
    depth += +(text[at] === '(') - +(text[at] === ')');
    if (!depth && text[at] === ',') list.push('');
    else list[list.length - 1] += text[at].trim();
  }
  return list;
}

/** How many pairs a WGSL shader has beyond one for each texture. */
export function crossedPairs(shader: string): number {
  const functions = new Map(
    [...shader.matchAll(/\bfn (\w+)\s*\(([^{]*)\{([^]*?)(?=\bfn |$)/g)].map(([, name, parameters, body]) => [
      name,
      { textures: parameters.split(',').map((parameter) => /(\w+)\s*:\s*texture_/.exec(parameter)?.[1]), body },
    ]),
  );
  const passed = new Map<string, Set<string>>();
  const follow = (body: string, bound: ReadonlyMap<string, string>): void => {
    for (const call of body.matchAll(/\b(\w+)\s*\(/g)) {
      const callee = functions.get(call[1]);
      if (!callee?.textures.some(Boolean)) continue;
      const given = argumentsFrom(body, call.index + call[0].length).map((name) => bound.get(name) ?? name);
      const inner = new Map(callee.textures.flatMap((name, i) => (name ? [[name, given[i]] as const] : [])));
      for (const [name, texture] of inner) remember(passed, `${call[1]}.${name}`, () => new Set()).add(texture);
      follow(callee.body, inner);
    }
  };
  follow(functions.get('main')!.body, new Map());
  const crossed = [...passed.values()].flatMap(([...textures]) =>
    textures.flatMap((first) => textures.filter((second) => second !== first).map((second) => `${first} ${second}`)),
  );
  return new Set(crossed).size;
}

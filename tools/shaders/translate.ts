/** TypeScript → WGSL by TypeGPU, and WGSL → GLSL ES 3.00 by naga. */
import { mkdtempSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { translate } from 'naga-wasm';
import { build } from 'rolldown';
import tgpu from 'typegpu';
import typegpuPlugin from 'unplugin-typegpu/rolldown';
import { BUILTINS_FILE, readModule, SHADING_DIR, type ShadingModule } from './declarations.ts';
import { lowerModule } from './lower.ts';
import { minify } from './minify.ts';

/** Text by shader name, in the order of declaration. */
export type Texts = Map<string, { wgsl: string; glsl: string }>;

async function toWgsl(module: ShadingModule): Promise<string> {
  // Inside node_modules, so that the bundle finds the same TypeGPU as this file.
  const folder = mkdtempSync(resolve(SHADING_DIR, '../../node_modules/.shaders-'));
  const file = resolve(folder, 'lowered.mjs');
  try {
    const load = (id: string): string | undefined => {
      if (id === BUILTINS_FILE) return `export * from ${JSON.stringify(resolve(import.meta.dirname, 'builtins.ts'))};`;
      return id.startsWith(SHADING_DIR) ? lowerModule(readModule(id)) : undefined;
    };
    const plugins = [{ name: 'lower', load }, typegpuPlugin({ autoNamingEnabled: false })];
    await build({ input: module.file, external: /^typegpu/, plugins, logLevel: 'silent', output: { file } });
    const lowered = await import(pathToFileURL(file).href);
    return tgpu.resolve(module.declarations.map(({ name }) => lowered[name]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** naga writes only what an entry point reaches, so this one calls every function. */
function entryPoint(wgsl: string): string {
  const resources: Record<string, string> = {
    'texture_2d<f32>': 'map',
    'texture_3d<f32>': 'volume',
    texture_depth_2d: 'depths',
    sampler: 'linear',
    sampler_comparison: 'comparison',
  };
  const calls = [...wgsl.matchAll(/^fn (\w+)\((.*)\) ->/gm)].map(([, name, params]) => {
    const types = params ? params.split(', ').map((param) => param.split(': ')[1]) : [];
    return `_ = ${name}(${types.map((type) => resources[type] ?? `${type}()`).join(', ')});`;
  });
  const structs = [...wgsl.matchAll(/^struct (\w+)/gm)].map(([, name], i) => `var s${i}: ${name}; s${i} = ${name}();`);
  const bindings = Object.entries(resources).map(([type, name], i) => `@group(0) @binding(${i}) var ${name}: ${type};`);
  const body = [...calls, ...structs].join('\n');
  return `${bindings.join('\n')}\n@fragment fn main() -> @location(0) vec4f { ${body} return vec4f(dpdx(0.0)); }`;
}

function split(text: string): Map<string, string> {
  const blocks = text.matchAll(/^(?:struct|fn|\w+) (og_\w+)[ (][^]*?^};?$/gm);
  return new Map([...blocks].map(([block, name]) => [name, block]));
}

export async function translateModule(module: ShadingModule): Promise<Texts> {
  const wgsl = await toWgsl(module);
  const source = `${wgsl}\n${entryPoint(wgsl)}`;
  const options = { version: '300 es', stage: 'fragment', entryPoint: 'main' } as const;
  const glsl = translate({ from: 'wgsl', to: 'glsl', source, options })
    // naga puts `_` after a name that ends in a digit.
    .replace(/\b(og_\w*\d)_\b/g, '$1');
  const glslTexts = split(glsl);
  return new Map([...split(wgsl)].map(([name, text]) => [name, minify(text, glslTexts.get(name)!)]));
}

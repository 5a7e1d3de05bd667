/** Writes src/generated/X.ts, the shader text of src/shading/X.ts, for each module that has changed. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { accessOf, type Access } from './access.ts';
import { BUILTINS_FILE, readModule, SHADING_DIR, withImports, type ShadingModule } from './declarations.ts';
import type { Texts } from './translate.ts';

const GENERATED_DIR = resolve(SHADING_DIR, '../generated');
const CODE_FILE = resolve(SHADING_DIR, '../patch/code.ts');
const CPU_ONLY = [BUILTINS_FILE, resolve(SHADING_DIR, 'vectors.ts')];
const RANDOM = { name: 'cellRandom', shaderName: 'og_cellRandom', home: resolve(SHADING_DIR, 'random.ts') };

const outputOf = (file: string): string => resolve(GENERATED_DIR, relative(SHADING_DIR, file));

function generatedSource(module: ShadingModule, texts: Texts): string {
  const specifier = (file: string): string =>
    `./${relative(dirname(outputOf(module.file)), file).replaceAll('\\', '/')}`;
  const modules = withImports(module);
  const homes = new Map(
    modules.flatMap(({ file, declarations }) => declarations.map((d) => [d.shaderName, { ...d, file }])),
  );
  const own = new Map(module.declarations.map((declaration) => [declaration.shaderName, declaration]));
  if (module.file === RANDOM.home) own.set(RANDOM.shaderName, { ...module.declarations[0], ...RANDOM });

  const imports = new Set<string>();
  const reference = (shaderName: string): string => {
    const home = shaderName === RANDOM.shaderName ? { ...RANDOM, file: RANDOM.home } : homes.get(shaderName);
    if (!home) throw new Error(`two functions or interfaces are both named ${shaderName.replace(/^og_|_\d+$/g, '')}.`);
    if (!own.has(shaderName)) imports.add(`import { ${home.name} } from '${specifier(outputOf(home.file))}';`);
    return home.name;
  };
  const type = (name: string): string => (/^(number|boolean|Vec\d|Texture\w+)$/.test(name) ? `'${name}'` : name);

  const constants = [...texts].flatMap(([shaderName, { wgsl, glsl }]) => {
    const declaration = own.get(shaderName);
    if (!declaration) return [];
    const { name, exported, members, returns } = declaration;
    const uses = [...new Set(wgsl.match(/\bog_\w+/g))].filter((used) => used !== shaderName).map(reference);
    const memberList = `[${members.map(([member, of]) => `['${member}', ${type(of)}]`).join(', ')}]`;
    // naga renames a field whose name GLSL reserves.
    if (!returns && members.every(([field]) => glsl.includes(` ${field};`))) {
      imports.add(`import { struct } from '${specifier(CODE_FILE)}';`);
      return `export const ${name}: ShaderCode = /* @__PURE__ */ struct('${shaderName}', ${memberList});`;
    }
    // Only a function that can be an effect's step needs them: an exported one that returns a struct.
    const isStep = exported && returns && type(returns) === returns && shaderName !== RANDOM.shaderName;
    const { differentiates, ...access }: Partial<Access> = isStep ? accessOf(declaration, modules) : {};
    const fields = [
      `name: '${shaderName}'`,
      `glsl: ${JSON.stringify(glsl)}`,
      `wgsl: ${JSON.stringify(wgsl)}`,
      `uses: [${uses.join(', ')}]`,
      `members: ${exported || !returns ? memberList : '[]'}`,
      ...(returns ? [`returns: ${type(returns)}`] : []),
      ...(differentiates ? ['differentiates: true'] : []),
      ...Object.entries(access).flatMap(([kind, list]) =>
        list.size ? [`${kind}: ${JSON.stringify([...list].sort())}`] : [],
      ),
    ];
    return `export const ${name}: ShaderCode = {\n  ${fields.join(',\n  ')},\n};`;
  });
  const codeType = `import type { ShaderCode } from '${specifier(CODE_FILE)}';`;
  return [codeType, ...imports, ...constants, ''].join('\n');
}

const toolSources = readdirSync(import.meta.dirname).map((name) => readFileSync(resolve(import.meta.dirname, name)));

/** An output's first line, which names all that it was made from. File times do not survive a checkout or a copy. */
function headerOf(module: ShadingModule): string {
  const hash = createHash('sha256');
  for (const text of [...toolSources, ...withImports(module).map(({ source }) => source)]) hash.update(text);
  return `// Written by \`npm run shaders\` from ${hash.digest('hex').slice(0, 16)}.\n`;
}

const files = readdirSync(SHADING_DIR, { recursive: true, encoding: 'utf8' })
  .map((name) => resolve(SHADING_DIR, name))
  .filter((file) => file.endsWith('.ts') && !CPU_ONLY.includes(file));
const owners = new Map<string, string>();

for (const file of files) {
  try {
    const module = readModule(file);
    for (const { name, shaderName } of module.declarations) {
      if (owners.has(shaderName)) throw new Error(`${name} is also exported by ${owners.get(shaderName)}.`);
      owners.set(shaderName, relative(SHADING_DIR, file));
    }
    const output = outputOf(file);
    const header = headerOf(module);
    const fresh = existsSync(output) && readFileSync(output, 'utf8').startsWith(header);
    if (!module.declarations.length || fresh) continue;
    const texts = await (await import('./translate.ts')).translateModule(module);
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(`${output}.${process.pid}`, header + generatedSource(module, texts));
    renameSync(`${output}.${process.pid}`, output);
  } catch (error) {
    const { formatted, message } = error as Error & { formatted?: string };
    console.error(`${relative(process.cwd(), file)}: ${formatted ?? message}`);
    process.exitCode = 1;
  }
}

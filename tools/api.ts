/** Prints the API reference: the declaration of each public name, and of the interfaces and aliases that it mentions. */
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseSync } from 'oxc-parser';
import { PUBLIC_NAMES, ROOT } from './project.ts';

const TYPES = join(ROOT, '.cache/types');
/** `oldgrowth/pbr` has a page of its own. */
const ENTRIES = ['babylon', 'three', 'three-webgpu', 'react', '', 'gltf'].map((name) => join('oldgrowth', name));
/** Members that only our own code calls. */
const INTERNAL_MEMBER =
  /^ {4}(\/\*\*(?:(?!\*\/)[^])*\*\/\n {4})?(#private|private|protected|static|constructor)\b.*\n/gm;

interface Declaration {
  file: string;
  text: string;
  isType: boolean;
}

interface Module {
  declared: Map<string, Declaration>;
  /** Names that are imported or passed on, and the file of each. */
  elsewhere: Map<string, string>;
  stars: string[];
  exported: string[];
}

function readModule(file: string): Module {
  const source = readFileSync(file, 'utf8');
  const module: Module = { declared: new Map(), elsewhere: new Map(), stars: [], exported: [] };
  const own = (path?: string) => path?.startsWith('.') && resolve(dirname(file), path.replace(/\.[jt]s$/, '.d.ts'));
  let end = 0;
  for (const node of parseSync(file, source).program.body) {
    const from = own('source' in node ? node.source?.value : undefined);
    const inner = node.type === 'ExportNamedDeclaration' ? node.declaration : node;
    const id = inner && ('declarations' in inner ? inner.declarations[0].id : 'id' in inner && inner.id);
    const names = 'specifiers' in node ? node.specifiers.map((it) => ('exported' in it ? it.exported : it.local)) : [];
    if (from && node.type === 'ExportAllDeclaration') module.stars.push(from);
    for (const { name } of [...names, ...(id ? [id] : [])] as { name: string }[]) {
      if (node.type === 'ExportNamedDeclaration') module.exported.push(name);
      if (from) module.elsewhere.set(name, from);
      if (!id) continue;
      const text = source
        .slice(end, node.end)
        .trim()
        .replace(/^(export )?(declare )?/gm, '')
        .replace(INTERNAL_MEMBER, '');
      module.declared.set(name, { file, text, isType: /^TS(Interface|TypeAlias)/.test(inner!.type) });
    }
    end = node.end;
  }
  return module;
}

function find(file: string, name: string): Declaration | undefined {
  const { declared, elsewhere, stars } = readModule(file);
  const others = elsewhere.has(name) ? [elsewhere.get(name)!] : stars;
  return declared.get(name) ?? others.map((other) => find(other, name)).find(Boolean);
}

function exportsOf(file: string): string[] {
  const { exported, stars } = readModule(file);
  return [...exported, ...stars.flatMap(exportsOf)];
}

execSync(`npx tsc -p tsconfig.build.json --outDir ${JSON.stringify(TYPES)}`, { cwd: ROOT, stdio: ['ignore', 2, 2] });
const shown = new Set<string>();
const sections = ENTRIES.map((entry) => {
  const file = join(TYPES, relative(join(ROOT, 'src'), PUBLIC_NAMES[entry])).replace(/\.ts$/, '.d.ts');
  const texts: string[] = [];
  const show = (declaration: Declaration): void => {
    if (shown.size === shown.add(declaration.text).size) return;
    texts.push(declaration.text);
    for (const name of new Set(declaration.text.replace(/\/\*[^]*?\*\//g, '').match(/\b[A-Z]\w+/g))) {
      const mentioned = find(declaration.file, name);
      if (mentioned?.isType) show(mentioned);
    }
  };
  for (const name of exportsOf(file)) show(find(file, name)!);
  return `## ${entry}\n\n\`\`\`ts\n${texts.join('\n\n').replaceAll('    ', '  ')}\n\`\`\`\n`;
});
process.stdout.write(`# API reference

Written from the types by \`npm run api\`. The three engines' entry points export the same names, so each declaration is
listed under the first that has it. \`oldgrowth/pbr\` is in [The PBR functions](pbr.md).

${sections.join('\n')}`);

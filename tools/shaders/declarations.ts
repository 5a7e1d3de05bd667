import { readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { parseSync, visitorKeys, type Node, type TSTypeAnnotation } from 'oxc-parser';

export const SHADING_DIR = resolve(import.meta.dirname, '../../src/shading');
export const BUILTINS_FILE = resolve(SHADING_DIR, 'gpu.ts');

/** A top-level function or interface of a shading module. */
export interface Declaration {
  name: string;
  /** Its name in shader text, where all modules share one scope. */
  shaderName: string;
  exported: boolean;
  members: [name: string, type: string][];
  /** Absent on an interface. */
  returns?: string;
  node: Node;
  /** The node with its `export`. */
  statement: Node;
}

export interface ShadingModule {
  file: string;
  source: string;
  statements: Node[];
  declarations: Declaration[];
  /** The other shading modules that it imports, and what it takes from each. */
  imports: { file: string; names: string[] }[];
}

export function readModule(file: string): ShadingModule {
  const source = readFileSync(file, 'utf8');
  const { program, errors } = parseSync(file, source);
  if (errors.length) throw new Error(errors[0].message);
  const scope = relative(SHADING_DIR, file).slice(0, -3).replace(/\W/g, '_');
  const typeOf = (annotation: TSTypeAnnotation | null | undefined, owner: string): string => {
    if (!annotation) throw new Error(`${owner} needs a type on each parameter and on its result.`);
    return source.slice(annotation.typeAnnotation.start, annotation.typeAnnotation.end);
  };

  const module: ShadingModule = { file, source, statements: program.body, declarations: [], imports: [] };
  for (const statement of program.body) {
    if (statement.type === 'ImportDeclaration') {
      const imported = resolve(dirname(file), statement.source.value);
      const names = statement.specifiers.map(({ local }) => local.name);
      if (imported !== BUILTINS_FILE) module.imports.push({ file: imported, names });
    }
    const exported = statement.type === 'ExportNamedDeclaration';
    const node = exported ? statement.declaration : statement;
    if (node?.type !== 'FunctionDeclaration' && node?.type !== 'TSInterfaceDeclaration') continue;
    const { name } = node.id!;
    const common = { name, shaderName: exported ? `og_${name}` : `og_${scope}_${name}`, exported, node, statement };
    const member = (key: Node, annotation: unknown): [string, string] => {
      if (key.type !== 'Identifier') throw new Error(`${name} may only have plain, named members.`);
      return [key.name, typeOf(annotation as TSTypeAnnotation, name)];
    };
    if (node.type === 'TSInterfaceDeclaration') {
      const fields = node.body.body.filter((field) => field.type === 'TSPropertySignature');
      module.declarations.push({ ...common, members: fields.map((field) => member(field.key, field.typeAnnotation)) });
    } else {
      const members = node.params.map((param) => member(param, 'typeAnnotation' in param && param.typeAnnotation));
      module.declarations.push({ ...common, members, returns: typeOf(node.returnType, name) });
    }
  }
  return module;
}

/** A module and all that it imports, however indirectly. */
export function withImports(module: ShadingModule, found = new Map<string, ShadingModule>()): ShadingModule[] {
  found.set(module.file, module);
  for (const { file } of module.imports) if (!found.has(file)) withImports(readModule(file), found);
  return [...found.values()];
}

export const isTexture = (type: string): boolean => type.startsWith('Texture');

export function children(node: Node): Node[] {
  return visitorKeys[node.type].flatMap((key) => (node[key as keyof Node] as unknown as Node | Node[]) ?? []);
}

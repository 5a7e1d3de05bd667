/** Finds which fields of the stages' structs a shading function reads and writes, with all that it calls. */
import { resolve } from 'node:path';
import type { Node } from 'oxc-parser';
import { children, readModule, SHADING_DIR, type Declaration, type ShadingModule } from './declarations.ts';

/** Each entry is `Struct.field`. */
export interface Access {
  reads: Set<string>;
  writes: Set<string>;
  differentiates: boolean;
}

const DIFFERENTIATING = new Set<unknown>(['dpdx', 'dpdy', 'fwidth', 'sample']);

const STAGE_STRUCTS = new Set(readModule(resolve(SHADING_DIR, 'stages.ts')).declarations.map(({ name }) => name));

/** `modules` holds the function's own module and all that it imports. */
export function accessOf(declaration: Declaration, modules: readonly ShadingModule[]): Access {
  const home = modules.find(({ declarations }) => declarations.includes(declaration))!;
  const exported = modules.flatMap(({ declarations }) => declarations.filter((other) => other.exported));
  const find = (name: string | false | undefined): Declaration | undefined =>
    [...home.declarations, ...exported].find((other) => other.name === name);
  const nameOf = (node: Node): string | false => node.type === 'Identifier' && node.name;
  const types = new Map(declaration.members);
  const access: Access = { reads: new Set(), writes: new Set(), differentiates: false };

  const typeOf = (node: Node | null): string | undefined => {
    if (node?.type === 'Identifier') return types.get(node.name);
    if (node?.type === 'CallExpression') return find(nameOf(node.callee))?.returns;
    if (node?.type === 'ParenthesizedExpression') return typeOf(node.expression);
    if (node?.type !== 'MemberExpression') return undefined;
    return find(typeOf(node.object))?.members.find(([field]) => field === nameOf(node.property))?.[1];
  };
  const note = (list: Set<string>, struct: string | undefined, field: Node): void => {
    if (struct && STAGE_STRUCTS.has(struct)) list.add(`${struct}.${nameOf(field)}`);
  };
  const noteLiteral = (node: Node | null, struct: string | undefined): void => {
    if (node?.type !== 'ObjectExpression') return;
    for (const property of node.properties) if (property.type === 'Property') note(access.writes, struct, property.key);
  };

  const visit = (node: Node): void => {
    children(node).forEach(visit);
    if (node.type === 'MemberExpression') note(access.reads, typeOf(node.object), node.property);
    if (node.type === 'ReturnStatement') noteLiteral(node.argument, declaration.returns);
    if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression')
      note(access.writes, typeOf(node.left.object), node.left.property);
    if (node.type === 'VariableDeclarator') {
      const [name, annotation] = home.source.slice(node.id.start, node.id.end).split(/:\s*/);
      types.set(name, annotation ?? typeOf(node.init));
      noteLiteral(node.init, annotation);
    }
    if (node.type === 'CallExpression' && DIFFERENTIATING.has(nameOf(node.callee))) access.differentiates = true;
    const callee = node.type === 'CallExpression' && find(nameOf(node.callee));
    if (!callee) return;
    const { reads, writes, differentiates } = accessOf(callee, modules);
    access.differentiates ||= differentiates;
    for (const field of reads) access.reads.add(field);
    for (const field of writes) access.writes.add(field);
  };
  visit(declaration.node);
  // A struct of another stage, built only to call a function with, changes nothing.
  for (const field of access.writes) if (!field.startsWith(`${declaration.returns}.`)) access.writes.delete(field);
  return access;
}

/** Rewrites plain annotated TypeScript as TypeGPU, so that shading source reads, and runs, as ordinary code. */
import MagicString from 'magic-string';
import type { Node } from 'oxc-parser';
import { children, isTexture, type Declaration, type ShadingModule } from './declarations.ts';

const schema = (type: string): string => ({ number: '$d.f32', boolean: '$d.bool' })[type] ?? type;
const samplerOf = (type: string): string => (type === 'TextureDepth' ? '$d.comparisonSampler()' : '$d.sampler()');

function lowerBody(source: string, declaration: Declaration): string {
  const textures = declaration.members.filter(([, type]) => isTexture(type)).map(([name]) => name);

  /** TypeGPU treats a stored vector or struct as a reference, and a whole number as an integer. Ours are neither. */
  const value = (node: Node): string => {
    if (node.type === 'Identifier' && /^[A-Z][A-Z\d_]*$/.test(node.name)) return `$std.mul(${node.name}, $d.f32(1))`;
    return ['Identifier', 'MemberExpression'].includes(node.type) ? `$std.copy(${print(node)})` : print(node);
  };

  const printWithChildren = (node: Node): string => {
    const text = new MagicString(source.slice(node.start, node.end));
    for (const child of children(node)) text.overwrite(child.start - node.start, child.end - node.start, print(child));
    return text.toString();
  };

  const print = (node: Node): string => {
    switch (node.type) {
      case 'Literal':
        return typeof node.value === 'number' ? `$d.f32(${node.raw})` : node.raw!;
      case 'Property':
        return `${print(node.key)}: ${print(node.value)}`;
      case 'ConditionalExpression':
        return `$std.select(${value(node.alternate)}, ${value(node.consequent)}, ${print(node.test)})`;
      case 'UpdateExpression':
        return `${print(node.argument)} ${node.operator[0]}= $d.f32(1)`;
      case 'AssignmentExpression':
        return `${print(node.left)} ${node.operator} ${value(node.right)}`;
      case 'VariableDeclarator': {
        const [name, type] = source.slice(node.id.start, node.id.end).split(':');
        return `${name} = ${type ? `${schema(type.trim())}(${print(node.init!)})` : value(node.init!)}`;
      }
      case 'CallExpression': {
        const list = node.arguments
          .map(print)
          .map((text) => (textures.includes(text) ? `${text}, ${text}Sampler` : text));
        return `${print(node.callee)}(${list.join(', ')})`;
      }
      case 'ReturnStatement': {
        const [first, ...changes] = node.argument?.type === 'ObjectExpression' ? node.argument.properties : [];
        if (first?.type !== 'SpreadElement') return `return ${value(node.argument!)};`;
        const writes = changes.map((change) =>
          change.type === 'Property' ? `changed.${print(change.key)} = ${value(change.value)};` : print(change),
        );
        return `{ const changed = ${value(first.argument)}; ${writes.join(' ')} return changed; }`;
      }
      default:
        return printWithChildren(node);
    }
  };
  return print((declaration.node as { body: Node }).body).slice(1, -1);
}

function lowerDeclaration(source: string, declaration: Declaration): string {
  const { name, shaderName, members, returns } = declaration;
  const head = `export const ${name} =`;
  if (!returns) {
    const fields = members.map(([field, type]) => `${field}: ${schema(type)}`);
    return `${head} $d.struct({ ${fields.join(', ')} }).$name('${shaderName}');`;
  }
  const names = members.map(([param, type]) => (isTexture(type) ? `${param}, ${param}Sampler` : param));
  const types = members.map(([, type]) => (isTexture(type) ? `${type}, ${samplerOf(type)}` : schema(type)));
  const body = `(${names.join(', ')}) => { 'use gpu'; ${lowerBody(source, declaration)} }`;
  return `${head} $tgpu.fn([${types.join(', ')}], ${schema(returns)})(${body}).$name('${shaderName}');`;
}

export function lowerModule({ source, statements, declarations }: ShadingModule): string {
  const rest = statements
    .filter((statement) => !declarations.some((declaration) => declaration.statement === statement))
    .map(({ type, start, end }) =>
      type === 'ImportDeclaration' ? source.slice(start, end).replace(/\btype /g, '') : source.slice(start, end),
    );
  const structsFirst = declarations.toSorted((a, b) => Number(!!a.returns) - Number(!!b.returns));
  return [
    `import $tgpu, { d as $d, std as $std } from 'typegpu';`,
    ...rest,
    ...structsFirst.map((declaration) => lowerDeclaration(source, declaration)),
  ].join('\n');
}

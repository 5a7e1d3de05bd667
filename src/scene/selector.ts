import type { Rule } from '../core/options.ts';

/**
 * Picks meshes or materials: by exact name, by pattern, by the engine's own object (a parent picks all below it),
 * by a list of these, or by a function.
 */
export type Selector =
  | string
  | RegExp
  | object
  | readonly Selector[]
  | ((mesh: never, material: never) => boolean | undefined);

export const SELECTOR: Rule = [
  'a name, a pattern, a mesh, a material, a list or a function',
  (value) => value !== null && /^(string|object|function)$/.test(typeof value),
];

interface Named {
  name?: string;
  parent?: Named | null;
}

/** A function may answer `undefined`, to leave the choice to the caller's default. */
export function selects(selector: Selector, mesh: object, material: object): boolean | undefined {
  if (typeof selector === 'function') return selector(mesh as never, material as never);
  if (Array.isArray(selector)) return selector.some((part) => selects(part, mesh, material));
  const matches = (candidate: Named): boolean =>
    selector instanceof RegExp
      ? (candidate.name ?? '').search(selector) >= 0
      : selector === candidate || selector === candidate.name;
  for (let node: Named | null | undefined = mesh; node; node = node.parent) if (matches(node)) return true;
  return matches(material);
}

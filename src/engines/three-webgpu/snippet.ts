import { Node, type NodeBuilder } from 'three/webgpu';
import type { Language } from '../../patch/code.ts';

export const languageOf = (builder: NodeBuilder): Language =>
  'isWebGPUBackend' in builder.renderer.backend ? 'wgsl' : 'glsl';

/** Shader text of our own, whose `$0`, `$1`… stand for nodes. It is statements if its type is `void`. */
export class Snippet extends Node {
  /** Public, because three finds a node's children among its properties. */
  readonly inputs: Node[] = [];
  text = '';
  readonly #types: (string | undefined)[] = [];

  /** The placeholder for a node, built as `type`. */
  use(node: Node, type?: string): string {
    this.#types.push(type);
    return `$${this.inputs.push(node) - 1}`;
  }

  /** As a variable, so that the text may repeat it. */
  value(node: Node): string {
    return this.use((node as Node<'float'>).toVar());
  }

  override isCacheable(): boolean {
    return false;
  }

  override generate(builder: NodeBuilder): string {
    const built = this.inputs.map((node, i) => node.build(builder, this.#types[i] ?? node.getNodeType(builder)));
    const text = this.text.replace(/\$(\d+)/g, (_, index) => built[index] as string);
    if (this.nodeType !== 'void') return text;
    (builder as unknown as { addFlowCode(code: string): void }).addFlowCode(`${text}\n`);
    return '';
  }
}

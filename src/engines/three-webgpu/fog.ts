import { Fn, output, renderGroup, uniform, vec4 } from 'three/tsl';
import { Vector3 } from 'three/webgpu';
import { Loan } from '../../core/loan.ts';
import type { Rgb } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import type { Fog } from '../../features/forest/fog.ts';
import { ThreeFog } from '../three-common/fog.ts';
import type { Loose } from './stages.ts';

/** Adds a scene's `fogNode` and `backgroundNode`. */
export class NodeFog extends ThreeFog {
  readonly #veil: Loose = uniform(new Vector3()).setGroup(renderGroup);
  readonly #behind: Loose = uniform(new Vector3()).setGroup(renderGroup);
  /** One for each of the user's nodes, since another would compile everything again. */
  readonly #loans = new WeakMap<object, Loan<unknown>>();
  #fog: Loan<unknown> | undefined;
  #background: Loan<unknown> | undefined;

  override read(fog: Fog): boolean {
    return super.read(fog) || !!(this.host.scene as Loose).fogNode;
  }

  override tint(fog: Rgb, background: Rgb): void {
    const scene: Loose = this.host.scene;
    super.tint(fog, background);
    this.#veil.value.fromArray(fog).addScalar(1e-6);
    this.#behind.value.fromArray(background);
    (this.#fog = scene.fogNode && remember(this.#loans, scene.fogNode, this.#veiled))?.lend(scene);
    // A sky that is more than one colour is left alone, as a texture is.
    const flat = scene.backgroundNode?.isInputNode ? scene.backgroundNode : undefined;
    (this.#background = flat && remember(this.#loans, flat, this.#dimmed))?.lend(scene);
  }

  override dispose(): void {
    super.dispose();
    this.#fog?.recall();
    this.#background?.recall();
  }

  /** A fog mixes the surface with its own colour. To divide before it and multiply after tints only that colour. */
  readonly #veiled = (node: Loose): Loan<unknown> => {
    const veil = vec4(this.#veil, 1);
    const tinted = Fn(() => (output.divAssign(veil), (vec4(node) as Loose).toVar().mul(veil)));
    return new Loan('fogNode', tinted());
  };

  readonly #dimmed = (node: Loose): Loan<unknown> => new Loan('backgroundNode', node.mul(this.#behind));
}

/** Catches the program that a material asks its engine for. Only that engine and that material are changed, not their classes. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Effect, IEffectCreationOptions } from '@babylonjs/core/Materials/effect.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Request } from './programs.ts';

export interface Answerer {
  beforeAsking(mesh: AbstractMesh, subMesh: SubMesh): void;
  choose(request: Request, subMesh: SubMesh, create: (options: IEffectCreationOptions) => Effect): Effect;
  beforeDraw(subMesh: SubMesh): void;
}

/** Who answers for the material that is getting ready for a draw, and for which mesh. */
const asking: { answerer?: Answerer; subMesh?: SubMesh } = {};
const intercepted = new WeakSet<AbstractEngine>();

/** With fixed parameters, since these run at every draw. Another library may wrap them in turn. */
function override<Target extends object, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false });
}

function intercept(engine: AbstractEngine): void {
  if (intercepted.has(engine)) return;
  intercepted.add(engine);
  const { createEffect } = engine;
  override(engine, 'createEffect', (source, given, ...rest) => {
    const create = (options: typeof given): Effect => createEffect.call(engine, source, options, ...rest);
    const options = given as IEffectCreationOptions;
    // While it gets ready a material may also have a texture decoded, which takes no lights.
    if (!asking.answerer || options.indexParameters?.maxSimultaneousLights === undefined) return create(given);
    return asking.answerer.choose({ source, options }, asking.subMesh!, create);
  });
}

export function answerFor(material: Material, answerer: Answerer): void {
  intercept(material.getScene().getEngine());
  const { isReadyForSubMesh, bindForSubMesh } = material;
  override(material, 'isReadyForSubMesh', (mesh, subMesh, useInstances) => {
    answerer.beforeAsking(mesh, subMesh);
    // A plugin may ask whether another material is ready.
    const { answerer: outer, subMesh: outerSubMesh } = asking;
    asking.answerer = answerer;
    asking.subMesh = subMesh;
    try {
      return isReadyForSubMesh.call(material, mesh, subMesh, useInstances);
    } finally {
      asking.answerer = outer;
      asking.subMesh = outerSubMesh;
    }
  });
  override(material, 'bindForSubMesh', (world, mesh, subMesh) => {
    answerer.beforeDraw(subMesh);
    bindForSubMesh.call(material, world, mesh, subMesh);
  });
}

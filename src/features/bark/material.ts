import { attachEffect } from '../../patch/attach.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { wetEffect } from '../../scene/wet.ts';
import type { Ktx2Reader } from '../../textures/load.ts';
import { automaticTier } from '../../textures/tier.ts';
import { barkEffect } from './effect.ts';
import { readBarkOptions, type BarkOptions } from './options.ts';
import { loadBarkBase, loadBarkSet } from './sets.ts';

/** A species' name, a packed set's URL, or options together with those that an engine adds. */
export type BarkRequest<EngineOptions> = string | URL | (BarkOptions & EngineOptions);

/** The engine's own options, of which a name or a URL has none. */
export function engineOptionsOf<EngineOptions>(
  request: BarkRequest<EngineOptions> | undefined,
): Partial<EngineOptions> {
  return typeof request === 'object' && !(request instanceof URL) ? request : {};
}

/** `create` makes the engine's white, rough dielectric. It is not called if anything fails to load. */
export async function createBark<Material extends object, Made extends Material>(
  patcher: Patcher<Material>,
  request: BarkRequest<object> | undefined,
  ktx2: Ktx2Reader,
  create: (name: string) => Made,
): Promise<Made> {
  const options = readBarkOptions(request);
  const tier = options.quality ?? automaticTier();
  const [set, base] = await Promise.all([loadBarkSet(options, tier, ktx2), loadBarkBase(options, tier, ktx2)]).catch(
    (cause: Error) => Promise.reject(new Error(`barkMaterial: ${cause.message}`, { cause })),
  );
  const material = create(`${options.species ?? 'scanned'} bark`);
  attachEffect(patcher, material, barkEffect(set, tier, { ...options, base }), { ...wetEffect, inherent: true });
  return material;
}

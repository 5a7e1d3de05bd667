import { useThree } from '@react-three/fiber';
import { use, useEffect, useRef, useState } from 'react';
import type { Camera, Scene } from 'three';

/** Loads a capability for each of three's renderers, so that only the one in use is downloaded. */
export interface Loaders<Module> {
  webgl(): Promise<Module>;
  webgpu(): Promise<Module>;
}

export interface Context {
  scene: Scene;
  camera: Camera;
  renderer: never;
}

interface Disposable {
  dispose(): void;
}

const modules = new WeakMap<() => Promise<unknown>, Promise<unknown>>();

/** Suspends until the module for the canvas's renderer has loaded. */
export function useModule<Module>(loaders: Loaders<Module>): Module {
  const load = useThree(({ gl }) => ('isWebGLRenderer' in gl ? loaders.webgl : loaders.webgpu));
  if (!modules.has(load)) modules.set(load, load());
  return use(modules.get(load) as Promise<Module>);
}

/** Literals written in JSX are new at each render, so they are compared by content. Functions never differ. */
function same(a: unknown, b: unknown): boolean {
  if (Object.is(a, b) || (typeof a === 'function' && typeof b === 'function')) return true;
  if (a instanceof RegExp || a instanceof URL) return String(a) === String(b);
  const isLiteral = (value: unknown): value is Record<string, unknown> =>
    Array.isArray(value) || (value as object)?.constructor === Object;
  return isLiteral(a) && isLiteral(b) && Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/**
 * Runs `start` on mount and when `options` change, and disposes what it gave. A failure goes to the nearest error
 * boundary.
 */
export function useDisposable<Options extends object, Handle extends Disposable>(
  start: (context: Context, options: Options, signal: AbortSignal) => Handle | Promise<Handle>,
  options: Options,
  onReady?: (handle: Handle) => void,
): Handle | undefined {
  const get = useThree((state) => state.get);
  const [state, setState] = useState<{ handle?: Handle; error?: unknown }>({});
  const [settled, setSettled] = useState(options);
  if (!same(settled, options)) setSettled(options);
  const latest = useRef({ start, onReady });
  useEffect(() => void (latest.current = { start, onReady }));

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const run = async (): Promise<void> => {
      // StrictMode mounts, unmounts and mounts again in one task; the first of those starts nothing.
      await Promise.resolve();
      if (signal.aborted) return;
      const { scene, camera, gl, invalidate } = get();
      const handle = await latest.current.start({ scene, camera, renderer: gl as never }, settled, signal);
      if (signal.aborted) return handle.dispose();
      signal.addEventListener('abort', () => (handle.dispose(), invalidate()));
      setState({ handle });
      latest.current.onReady?.(handle);
      invalidate();
    };
    run().catch((error) => signal.aborted || setState({ error }));
    return () => controller.abort();
  }, [get, settled]);

  if (state.error) throw state.error;
  return state.handle;
}

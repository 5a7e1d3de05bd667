/** React Three Fiber wrappers. Each takes its function's options as props, and `onReady`, which gets the handle. */
import { useThree } from '@react-three/fiber';
import { createElement, useEffect, type ReactElement } from 'react';
import type { Material } from 'three';
import { weatherOf, type WeatherValues } from '../../scene/weather.ts';
import { useDisposable, useModule, type Loaders } from './capability.ts';

type Three = typeof import('../three/index.ts');
type Call = (...args: never[]) => unknown;
type Props<Options, Made extends Call> = Omit<Extract<Options, object>, 'renderer' | 'camera' | 'signal'> & {
  onReady?: (made: Awaited<ReturnType<Made>>) => void;
};
type Module<Name extends string> = Record<Name, Call>;
type Made = Promise<{ dispose(): void }>;

/** `settable` has the defaults of the options that are set on the handle, so that a change restarts nothing. */
function sceneComponent<Name extends 'lightForest' | 'growMoss' | 'hangMoss' | 'softSun' | 'plantForest'>(
  name: Name,
  loaders: Loaders<Module<Name>>,
  settable: Record<string, number> = {},
): (props: Props<Parameters<Three[Name]>[1], Three[Name]>) => null {
  return function Capability({ onReady, ...options }) {
    const call = useModule(loaders)[name] as (scene: object, options: object) => Made;
    const invalidate = useThree((state) => state.invalidate);
    const given = Object.entries(settable).map(([key, usual]) => [key, (options as typeof settable)[key] ?? usual]);
    const values = Object.fromEntries(given);
    const handle = useDisposable(
      ({ scene, ...rest }, own, signal) => call(scene, { ...own, ...values, ...rest, signal }),
      { ...options, ...settable },
      onReady as never,
    );
    const changes = String(given);
    useEffect(() => void (handle && (Object.assign(handle, values), invalidate())), [handle, changes]);
    return null;
  };
}

function materialComponent<Name extends 'barkMaterial' | 'woodMaterial'>(
  name: Name,
  loaders: Loaders<Module<Name>>,
): (props: Props<Parameters<Three[Name]>[0], Three[Name]> & { attach?: string }) => ReactElement | null {
  return function Capability({ onReady, attach = 'material', ...options }) {
    const call = useModule(loaders)[name] as (options: object) => Material | Promise<Material>;
    // Bark needs the renderer to decode KTX2.
    const material = useDisposable(
      ({ renderer }, own) => call(name === 'barkMaterial' ? { ...own, renderer } : own),
      options,
      onReady as never,
    );
    return material ? createElement('primitive', { object: material, attach }) : null;
  };
}

export const LightForest = /* @__PURE__ */ sceneComponent(
  'lightForest',
  {
    webgl: () => import('../three/light-forest.ts'),
    webgpu: () => import('../three-webgpu/light-forest.ts'),
  },
  { shade: 0 },
);

export const GrowMoss = /* @__PURE__ */ sceneComponent('growMoss', {
  webgl: () => import('../three/moss.ts'),
  webgpu: () => import('../three-webgpu/moss.ts'),
});

export const HangMoss = /* @__PURE__ */ sceneComponent('hangMoss', {
  webgl: () => import('../three/moss.ts'),
  webgpu: () => import('../three-webgpu/moss.ts'),
});

export const SoftSun = /* @__PURE__ */ sceneComponent('softSun', {
  webgl: () => import('../three/soft-sun.ts'),
  webgpu: () => import('../three-webgpu/soft-sun.ts'),
});

export const PlantForest = /* @__PURE__ */ sceneComponent('plantForest', {
  webgl: () => import('../three/stand.ts'),
  webgpu: () => import('../three-webgpu/stand.ts'),
});

export const BarkMaterial = /* @__PURE__ */ materialComponent('barkMaterial', {
  webgl: () => import('../three/bark.ts'),
  webgpu: () => import('../three-webgpu/bark.ts'),
});

export const WoodMaterial = /* @__PURE__ */ materialComponent('woodMaterial', {
  webgl: () => import('../three/wood.ts'),
  webgpu: () => import('../three-webgpu/wood.ts'),
});

/** Sets the scene's weather. Changing it restarts nothing. */
export function Weather({ overcast = 0, wetness = 0 }: Partial<WeatherValues>): null {
  const scene = useThree((state) => state.scene);
  const invalidate = useThree((state) => state.invalidate);
  useEffect(() => {
    weatherOf(scene).set({ overcast, wetness });
    invalidate();
    return () => weatherOf(scene).set({ overcast: 0, wetness: 0 });
  }, [scene, invalidate, overcast, wetness]);
  return null;
}

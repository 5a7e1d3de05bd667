import { Canvas } from '@react-three/fiber';
import { LightForest, Weather, WoodMaterial } from 'oldgrowth/react';
import { createElement as h, StrictMode, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { report } from './report.js';

report(async (_, options) => {
  const holder = document.body.appendChild(document.createElement('div'));
  holder.style.cssText = 'width: 16px; height: 16px';
  const [state, forest, wood] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
  let starts = 0;
  const app = () =>
    h(
      StrictMode,
      null,
      h(
        Canvas,
        { flat: true, frameloop: 'demand', camera: { position: [0, 1, 0.01] }, onCreated: state.resolve },
        h('ambientLight', { intensity: Math.PI }),
        h('mesh', { rotation: [-Math.PI / 2, 0, 0] }, h('planeGeometry', { args: [60, 60] }), h('meshLambertMaterial')),
        h(
          Suspense,
          null,
          h(
            'mesh',
            { position: [9, 0, 0] },
            h('boxGeometry'),
            h(WoodMaterial, { species: 'oak', onReady: wood.resolve }),
          ),
          h(Weather, { overcast: 0.5 }),
          h(LightForest, { ...structuredClone(options), onReady: (made) => (starts++, forest.resolve(made)) }),
        ),
      ),
    );
  const root = createRoot(holder);
  root.render(app());
  const [{ gl, scene, camera }, handle, material] = await Promise.all([state.promise, forest.promise, wood.promise]);
  root.render(app());
  await handle.settled();
  if (starts !== 1) throw new Error(`lightForest started ${starts} times`);
  if (handle.weather.overcast !== 0.5) throw new Error('the weather was not set');
  if (!scene.getObjectByProperty('material', material)) throw new Error('the wood was not attached');
  gl.render(scene, camera);
  return gl.domElement;
});

/** What real games do to a scene. Each leaves it as it was. */
import { loseContext as lose } from '../games/scene.ts';
import { SKY } from './scene.ts';

/** The stage's sky is drawn on the GPU, and so is the game's to make again. */
async function recover(stage, loss) {
  stage.setSky(null);
  await loss();
  stage.setSky(SKY);
  // Babylon skips a frame while it compiles again.
  await stage.draw();
}

export const loseContext = (stage) => recover(stage, () => lose(stage));

export const loseDevice = (stage) =>
  recover(stage, () => {
    stage.renderer._device.destroy();
    return new Promise((resolve) => stage.renderer.onContextRestoredObservable.addOnce(resolve));
  });

export async function stereo(stage) {
  if (stage.family === 'babylon') {
    const { Camera, _SetStereoscopicRigMode } = await load('@babylonjs/core');
    stage.camera._setRigMode = () => _SetStereoscopicRigMode(stage.camera);
    stage.camera.setCameraRigMode(Camera.RIG_MODE_STEREOSCOPIC_SIDEBYSIDE_PARALLEL, { interaxialDistance: 0.06 });
    await stage.draw();
    stage.camera._setRigMode = () => {};
    stage.camera.setCameraRigMode(Camera.RIG_MODE_NONE, {});
    return;
  }
  const { StereoEffect } = await load('three/addons/effects/StereoEffect.js');
  new StereoEffect(stage.renderer).render(stage.scene, stage.camera);
  stage.renderer.setViewport(0, 0, stage.canvas.width, stage.canvas.height);
}

/** Another scene on the same renderer, with its own forest, in other weather. */
export async function secondScene(stage) {
  const { lightForest } = await stage.oldgrowth;
  const options = { quality: 'low', renderer: stage.renderer };
  if (stage.family === 'babylon') {
    const { CreateGround, PBRMaterial, Scene } = await load('@babylonjs/core');
    const scene = new Scene(stage.renderer);
    CreateGround('ground', { width: 30, height: 30 }, scene).material = new PBRMaterial('soil', scene);
    scene.createDefaultCameraOrLight();
    (await lightForest(scene, options)).weather.set({ overcast: 1, wetness: 1 });
    await scene.whenReadyAsync();
    scene.render();
    scene.dispose();
    return;
  }
  const { Mesh, MeshLambertMaterial, PlaneGeometry, Scene } = await load('three');
  const scene = new Scene().add(new Mesh(new PlaneGeometry(30, 30), new MeshLambertMaterial()));
  const forest = await lightForest(scene, options);
  forest.weather.set({ overcast: 1, wetness: 1 });
  stage.renderer.render(scene, stage.camera);
  forest.dispose();
}

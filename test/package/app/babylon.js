// Deep imports, as a careful user writes them: a side effect that oldgrowth forgets to import shows here.
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as oldgrowth from 'oldgrowth/babylon';
import { callEverything } from './everything.js';
import { report } from './report.js';

report(async (canvas, options) => {
  const scene = new Scene(new Engine(canvas));
  const material = (CreateGround('ground', { width: 60, height: 60 }, scene).material = new StandardMaterial('soil'));
  material.specularColor.set(0, 0, 0);
  material.diffuseTexture = RawTexture.CreateRGBATexture(new Uint8Array([255, 255, 255, 255]), 1, 1, scene);
  new HemisphericLight('sky', Vector3.Up(), scene);
  new TargetCamera('eye', new Vector3(0, 2, 0), scene).setTarget(new Vector3(0, 0, 0.1));
  await oldgrowth.lightForest(scene, options);
  if (location.search.includes('everything')) {
    const [post, plank] = [CreateCylinder('post', { diameter: 0.6, height: 4 }), CreateBox('plank', { size: 0.2 })];
    plank.position.z = 0.7;
    new DirectionalLight('sun', Vector3.Down(), scene).intensity = 0.002;
    await callEverything(oldgrowth, scene, post, plank, {});
  }
  await scene.whenReadyAsync();
  scene.render();
});

import * as oldgrowth from 'oldgrowth/three';
import * as THREE from 'three';
import { callEverything } from './everything.js';
import { report } from './report.js';

report(async (canvas, options) => {
  const renderer = new THREE.WebGLRenderer({ canvas });
  const scene = new THREE.Scene();
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
  const camera = new THREE.PerspectiveCamera();
  camera.position.y = 1;
  camera.lookAt(0, 0, 0);
  scene.add(ground, new THREE.AmbientLight(0xffffff, Math.PI));
  await oldgrowth.lightForest(scene, { renderer, ...options });
  if (location.search.includes('everything')) {
    const shapes = [new THREE.CylinderGeometry(0.3, 0.3, 4), new THREE.BoxGeometry(2, 0.1, 0.2)];
    const [post, plank] = shapes.map((shape) => new THREE.Mesh(shape));
    plank.position.set(0, 0, 0.4);
    scene.add(post, plank, new THREE.DirectionalLight(0xffffff, 0.01));
    await callEverything(oldgrowth, scene, post, plank, { renderer, camera });
  }
  renderer.render(scene, camera);
});

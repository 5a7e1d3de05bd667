import { lightForest } from 'oldgrowth/three';
import * as THREE from 'three';
import { report } from './report.js';

report(async (canvas, options) => {
  const renderer = new THREE.WebGLRenderer({ canvas });
  const scene = new THREE.Scene();
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
  const camera = new THREE.PerspectiveCamera();
  camera.position.y = 1;
  camera.lookAt(0, 0, 0);
  scene.add(ground, new THREE.AmbientLight(0xffffff, Math.PI));
  await lightForest(scene, { renderer, ...options });
  renderer.render(scene, camera);
});

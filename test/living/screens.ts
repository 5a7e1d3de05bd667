// Several cameras on one stage, by each engine's own means.

/** A further camera that looks down on a point from close by, as `lookAt` has the stage's own do. */
export async function addCamera(stage, [x, y, z]) {
  if (stage.family === 'three') {
    const camera = stage.camera.clone();
    camera.position.set(x, y + 1.5, z + 0.2);
    camera.lookAt(x, y, z);
    return camera;
  }
  const { TargetCamera, Vector3 } = await load('@babylonjs/core');
  const camera = new TargetCamera('other', new Vector3(...stage.toNative([x, y + 1.5, z + 0.2])), stage.scene);
  camera.setTarget(new Vector3(...stage.toNative([x, y, z])));
  return Object.assign(camera, { fov: stage.camera.fov, minZ: 0.1 });
}

/** Has every frame drawn by these cameras, each in its part of the canvas's width, from 0 to 1. */
export function drawWith(stage, screens) {
  if (stage.family === 'babylon') {
    for (const [camera, x, width] of screens) Object.assign(camera.viewport, { x, width });
    stage.scene.activeCameras = screens.map(([camera]) => camera);
    return;
  }
  const { renderer, canvas } = stage;
  const render = (stage.ownRender ??= renderer.render.bind(renderer));
  renderer.render = (scene, given) => {
    if (scene !== stage.scene || given !== stage.camera) return render(scene, given);
    for (const [camera, x, width] of screens) {
      const rectangle = [x * canvas.width, 0, width * canvas.width, canvas.height];
      renderer.autoClear = camera === screens[0][0];
      renderer.setViewport(...rectangle);
      render(scene, camera);
    }
  };
}

/** Has every frame drawn by two eyes that look down on a point, side by side. */
export async function drawInStereo(stage, point) {
  const head = await addCamera(stage, point);
  if (stage.family === 'babylon') {
    const { StereoscopicFreeCamera } = await load('@babylonjs/core');
    const pair = new StereoscopicFreeCamera('pair', head.position, 0.03, true, stage.scene);
    pair.rotation.copyFrom(head.rotation);
    return drawWith(stage, [[Object.assign(pair, { fov: head.fov, minZ: 0.1 }), 0, 1]]);
  }
  const pair = Object.assign(new (await load('three')).StereoCamera(), { aspect: 0.5 });
  head.updateMatrixWorld();
  pair.update(head);
  drawWith(stage, [
    [pair.cameraL, 0, 0.5],
    [pair.cameraR, 0.5, 0.5],
  ]);
}

/** A mirror that the stage's camera sees, and an overlay's camera that stands far off. */
export async function addMirrorAndOverlay(stage, [x, y, z]) {
  const overlay = await addCamera(stage, [500, 0, 500]);
  drawWith(stage, [
    [stage.camera, 0, 1],
    [overlay, 0, 1],
  ]);
  const mirrored = { frames: 0 };
  if (stage.family === 'babylon') {
    const { MirrorTexture, Plane } = await load('@babylonjs/core');
    const mirror = new MirrorTexture('pond', 8, stage.scene);
    Object.assign(mirror, { mirrorPlane: new Plane(0, -1, 0, y - 20), renderList: [...stage.scene.meshes] });
    mirror.onAfterRenderObservable.add(() => mirrored.frames++);
    stage.scene.customRenderTargets.push(mirror);
    overlay.layerMask = 0x10000000;
    return mirrored;
  }
  const { Mesh, PlaneGeometry } = await load('three');
  const geometry = new PlaneGeometry(0.01, 0.01);
  let pond;
  if (stage.target === 'three-webgl') {
    const { Reflector } = await load('three/addons/objects/Reflector.js');
    pond = new Reflector(geometry, { textureWidth: 8, textureHeight: 8, multisample: 0 });
  } else {
    const [{ MeshBasicNodeMaterial }, { reflector }] = [await load('three/webgpu'), await load('three/tsl')];
    const colorNode = reflector();
    pond = new Mesh(geometry, new MeshBasicNodeMaterial({ colorNode })).add(colorNode.target);
  }
  pond.rotateX(-Math.PI / 2).position.set(x, y - 20, z);
  pond.frustumCulled = false;
  const [ground] = stage.scene.children;
  ground.frustumCulled = false;
  ground.onBeforeRender = (_renderer, _scene, camera) => (mirrored.frames += +(camera.position.y < -20));
  stage.scene.add(pond);
  overlay.layers.set(5);
  return mirrored;
}

// The hiking game, written with three alone, for either renderer.
import * as THREE from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import * as world from './world.ts';

/** What differs by renderer: the user's own shaders, and post-processing. */
async function webGl(canvas) {
  const addon = async (name) => (await load(`three/addons/postprocessing/${name}.js`))[name];
  const [EffectComposer, RenderPass, OutputPass, FXAAPass] = await Promise.all(
    ['EffectComposer', 'RenderPass', 'OutputPass', 'FXAAPass'].map(addon),
  );
  const renderer = new THREE.WebGLRenderer({ canvas });
  const withVarying = (declared, assigned, used) => (values) =>
    Object.assign(new THREE.MeshStandardMaterial(values), {
      customProgramCacheKey: () => used,
      onBeforeCompile(shader) {
        const vertex = shader.vertexShader.replace('<begin_vertex>', `$&\nvOwn = ${assigned};`);
        shader.vertexShader = `${declared}\nvarying float vOwn;\n${vertex}`;
        shader.fragmentShader = `varying float vOwn;\n${shader.fragmentShader.replace('<color_fragment>', `$&\n${used}`)}`;
      },
    });
  return {
    renderer,
    oldgrowth: await import('oldgrowth/three'),
    faded: withVarying(
      'attribute float fade;',
      'fade',
      'if (fract(dot(gl_FragCoord.xy, vec2(.7549, .5698))) > vOwn) discard;',
    ),
    soil: (lookup) =>
      new THREE.ShaderMaterial({
        name: 'Land',
        uniforms: { ...lookup?.uniforms },
        vertexShader: `varying vec3 place, facing; varying float depth;
          void main() {
            place = position;
            facing = normal;
            gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.);
            depth = gl_Position.w;
          }`,
        fragmentShader: world.soilGlsl(
          lookup?.glsl ?? world.OPEN_GLSL,
          '\n#include <tonemapping_fragment>\n#include <colorspace_fragment>',
        ),
      }),
    composed(scene, camera) {
      const composer = new EffectComposer(renderer);
      for (const pass of [new RenderPass(scene, camera), new OutputPass(), new FXAAPass()]) composer.addPass(pass);
      return composer;
    },
    finish: () => renderer.getContext().readPixels(0, 0, 1, 1, 0x1908, 0x1401, new Uint8Array(4)),
  };
}

async function webGpu(canvas) {
  const { MeshBasicNodeMaterial, MeshStandardNodeMaterial, RenderPipeline, WebGPURenderer } =
    await import('three/webgpu');
  const { attribute, mix, normalWorld, pass, positionWorld, screenCoordinate, vec2, vec3, vec4 } =
    await import('three/tsl');
  const { fxaa } = await import('three/addons/tsl/display/FXAANode.js');
  SunLight.registerNode((await import('three/addons/lights/SunLightNode.js')).SunLightNode);
  const renderer = await new WebGPURenderer({ canvas }).init();
  const maskNode = screenCoordinate.dot(vec2(0.7549, 0.5698)).fract().lessThan(attribute('fade'));
  const albedo = mix(vec3(0.3, 0.22, 0.13), vec3(0.12, 0.1, 0.05), positionWorld.z.abs().smoothstep(1, 2));
  return {
    renderer,
    oldgrowth: await import('oldgrowth/three-webgpu'),
    faded: (values) => new MeshStandardNodeMaterial({ ...values, maskNode }),
    soil(lookup) {
      const light = lookup?.light(vec3(...world.SKY)) ?? vec4(...world.SKY, 1);
      const sun = normalWorld
        .dot(vec3(...world.TO_SUN).normalize())
        .max(0)
        .mul(world.SUN / Math.PI);
      return new MeshBasicNodeMaterial({ name: 'Land', colorNode: albedo.mul(light.rgb.add(light.w.mul(sun))) });
    },
    composed: (scene, camera) => new RenderPipeline(renderer, fxaa(pass(scene, camera))),
    // The renderer counts frames by the browser's.
    finish: () =>
      Promise.all([renderer.backend.device.queue.onSubmittedWorkDone(), new Promise(requestAnimationFrame)]),
  };
}

function valuesOf({ name = '', color = [1, 1, 1], metalness = 0, roughness = 0.9, map }) {
  const values = { name, color: new THREE.Color(...color), metalness, roughness };
  if (!map) return values;
  const texture = Object.assign(new THREE.DataTexture(map.data, map.width, map.height), {
    colorSpace: THREE.SRGBColorSpace,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
  return { ...values, map: texture, alphaTest: 0.4, side: THREE.DoubleSide };
}

function geometryOf({ positions, indices, uvs }) {
  const geometry = new THREE.BufferGeometry().setIndex(Array.from(indices));
  geometry.setAttribute('position', new THREE.Float32BufferAttribute(positions, 3)).computeVertexNormals();
  return uvs ? geometry.setAttribute('uv', new THREE.Float32BufferAttribute(uvs, 2)) : geometry;
}

const stock = (look) => new THREE.MeshStandardMaterial(valuesOf(look));

function createPlayer() {
  const geometry = new THREE.CapsuleGeometry(0.3, 1.2, 2, 6);
  const each = (values) => Array.from({ length: geometry.attributes.position.count }, () => values).flat();
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(each([0, 0, 0, 0]), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4));
  const [player, hips] = [new THREE.SkinnedMesh(geometry, stock({ color: [0.1, 0.15, 0.5] })), new THREE.Bone()];
  player.add(hips).bind(new THREE.Skeleton([hips]));
  return [player, hips];
}

export async function start(canvas, target, levels = world.defaultLevels()) {
  const { renderer, oldgrowth, faded, soil, composed, finish } = await (target === 'three-webgl' ? webGl : webGpu)(
    canvas,
  );
  const { width, height } = canvas;
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(...world.SKY);
  scene.fog = new THREE.FogExp2(scene.background, world.FOG_DENSITY);
  const camera = new THREE.PerspectiveCamera(46, width / height, 0.2, 200);
  const minimap = new THREE.OrthographicCamera(-30, 30, 30, -30).rotateX(-Math.PI / 2);
  const effects = composed(scene, camera);
  const sun = Object.assign(new SunLight(0xffffff, world.SUN), { castShadow: true });
  sun.position.set(...world.TO_SUN);
  sun.shadow.mapSize.set(256, 256);
  sun.shadow.camera.far = world.SHADOW_METRES;
  scene.add(sun, new THREE.HemisphereLight(scene.background, new THREE.Color(0.1, 0.1, 0.06), Math.PI));
  const add = (mesh, castShadow, parent = scene) =>
    parent.add(Object.assign(mesh, { castShadow, receiveShadow: true })) && mesh;

  const land = soil();
  const tiles = Array.from({ length: 9 }, () => {
    const positions = new Float32Array(3 * (world.TILE_STEPS + 1) ** 2);
    return add(new THREE.Mesh(geometryOf({ positions, indices: world.TILE_INDICES }), land), false);
  });
  const rings = levels.map((parts, ring) =>
    parts.map((part) => {
      const fade = new THREE.InstancedBufferAttribute(new Float32Array(world.MOST_IN_A_RING), 1);
      const geometry = geometryOf(part).setAttribute('fade', fade);
      return add(new THREE.InstancedMesh(geometry, faded(valuesOf(part)), world.MOST_IN_A_RING), ring < 2);
    }),
  );
  const car = add(new THREE.Group(), false);
  for (const { size, at, drives, ...look } of world.PROPS) {
    const box = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(...size), stock(look)), { name: look.name });
    add(box, true, drives ? car : scene).position.set(...at);
  }
  const [player, hips] = createPlayer();
  add(player, true);
  const round = [new THREE.BoxGeometry(0.08, 0.08, 0.08), stock({ color: [0.9, 0.7, 0.3], metalness: 1 })];
  const bullets = [];

  function walkTo(x) {
    player.position.set(...world.playerAt(x));
    camera.position.set(...world.eyeAt(x));
    camera.lookAt(x + 6, player.position.y + 1.5, -1);
    minimap.position.set(x, 60, 0);
    tiles.forEach(({ geometry, userData }, slot) => {
      const middle = world.tileMiddle(slot, x, 0);
      if (userData.middle === (userData.middle = `${middle}`)) return;
      world.writeTile(geometry.attributes.position.array, middle);
      geometry.attributes.position.needsUpdate = true;
      geometry.computeVertexNormals();
      geometry.computeBoundingSphere();
    });
    world.ringsAbout(x, 0).forEach(({ matrices, fades }, ring) => {
      for (const mesh of rings[ring]) {
        mesh.instanceMatrix.set(matrices).needsUpdate = true;
        mesh.geometry.attributes.fade.set(fades).needsUpdate = true;
        mesh.count = fades.length;
        mesh.computeBoundingSphere();
      }
    });
  }

  function render() {
    const seconds = performance.now() / 1000;
    car.position.set(...world.carAt(seconds));
    hips.rotation.y = 0.3 * Math.sin(seconds);
    bullets.unshift(add(new THREE.Mesh(...round), false));
    bullets.splice(world.BULLET_FRAMES)[0]?.removeFromParent().dispose();
    bullets.forEach((bullet, age) => bullet.position.set(...world.bulletAt(player.position.x, age)));
    renderer.setViewport(0, 0, width, height);
    renderer.setScissorTest(false);
    effects.render();
    const corner = [0.85 * width, target === 'three-webgl' ? 0.75 * height : 0, 0.15 * width, 0.25 * height];
    renderer.setViewport(...corner);
    renderer.setScissor(...corner);
    renderer.setScissorTest(true);
    renderer.render(scene, minimap);
  }

  return {
    walkTo,
    render,
    lightLand(forest) {
      const material = soil(oldgrowth.forestLookup(forest));
      for (const tile of tiles) tile.material = material;
    },
    ready() {},
    finish,
    call: (name, options) => oldgrowth[name](scene, { renderer, ...options }),
    dispose: () => renderer.dispose(),
  };
}

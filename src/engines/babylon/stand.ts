import type { ShadowLight } from '@babylonjs/core/Lights/shadowLight.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShadowDepthWrapper } from '@babylonjs/core/Materials/shadowDepthWrapper.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { DrawnMesh, MeshRequest, StandEngine } from '../../features/stand/engine.ts';
import type { PlantForestOptions } from '../../features/stand/options.ts';
import { Stand } from '../../features/stand/stand.ts';
import { readGeometry, sourceOf } from './geometry.ts';
import { hostForCall, type BabylonHost } from './host.ts';
import { isPbr } from './kinds.ts';
import { refilled } from './refilled.ts';

export type * from '../../features/stand/public.ts';

type Engine = StandEngine<AbstractMesh, Material>;

const NOT_COPIED = /^(og[A-Z]|matrices|world\d|previousWorld\d|instance)/;
const [low, high] = /* @__PURE__ */ [0, 1].map(() => new Vector3());

function addMesh(scene: Scene, { name, shape, material, like, pass }: MeshRequest): DrawnMesh {
  const mesh = new Mesh(name, scene);
  const source = like && sourceOf(like as AbstractMesh);
  for (const [kind, { size, values }] of Object.entries(shape.attributes))
    mesh.setVerticesData(kind, values, false, size);
  mesh.setIndices(shape.indices);
  const fill = refilled(mesh, material as Material);
  if (source) {
    const { sideOrientation, layerMask, renderingGroupId, useVertexColors, hasVertexAlpha } = source;
    Object.assign(mesh, { sideOrientation, layerMask, renderingGroupId, useVertexColors, hasVertexAlpha });
  } else
    mesh.sideOrientation = scene.useRightHandedSystem
      ? Material.CounterClockWiseSideOrientation
      : Material.ClockWiseSideOrientation;
  if (shape.simplified) readGeometry(mesh).simplified = shape.simplified;
  // No camera draws it, but a shadow map's list takes no notice of layers.
  if (pass === 'shadow') mesh.layerMask = 0;
  let listed: unknown;
  return {
    mesh,
    show(matrices, count, anchor) {
      fill(matrices, count);
      if (!mesh.position.equalsToFloats(anchor[0], anchor[1], anchor[2])) {
        mesh.position.set(anchor[0], anchor[1], anchor[2]);
        mesh.computeWorldMatrix(true);
      }
    },
    castFrom(light: ShadowLight, centre, radius) {
      const list = (light.getShadowGenerator(scene.activeCamera) ?? light.getShadowGenerator())?.getShadowMap()
        ?.renderList;
      if (!list) return;
      if (list !== listed && !list.includes(mesh)) list.push(mesh);
      const { centerWorld, extendSizeWorld } = mesh.getBoundingInfo().boundingBox;
      const fits =
        Math.abs(centerWorld.x - centre[0]) + Math.abs(centerWorld.z - centre[2]) < radius / 16 &&
        Math.abs(extendSizeWorld.x - radius) < 1;
      if (fits && list === listed) return;
      listed = list;
      // A light fits its map to these bounds.
      high
        .fromArray(centre)
        .subtractInPlace(mesh.position)
        .subtractFromFloatsToRef(radius, radius / 2, radius, low);
      mesh
        .getBoundingInfo()
        .reConstruct(low, high.addInPlaceFromFloats(radius, radius / 2, radius), mesh.getWorldMatrix());
    },
    dispose: () => mesh.dispose(),
  };
}

function impostorMaterial(scene: Scene, name: string, like: Material): ReturnType<Engine['impostorMaterial']> {
  const white = Object.assign(RawTexture.CreateRGBATexture(new Uint8Array(4).fill(255), 1, 1, scene, false), {
    hasAlpha: true,
  });
  // Each setting would otherwise search all the scene's meshes.
  const blockDirtyMechanism = true;
  let material: Material;
  if ('specularPower' in like) {
    // StandardMaterial lights in gamma space, so only another of its kind matches it.
    const { ambientColor, specularColor, specularPower, constructor } = like as StandardMaterial;
    material = Object.assign(new (constructor as typeof StandardMaterial)(name, scene), {
      blockDirtyMechanism,
      diffuseTexture: white,
      ambientColor,
      specularColor,
      specularPower,
    });
  } else {
    material = Object.assign(new PBRMaterial(name, scene), {
      blockDirtyMechanism,
      albedoTexture: white,
      metallic: 0,
      roughness: 1,
    });
    const {
      ambientColor,
      metallicF0Factor,
      environmentIntensity,
      directIntensity,
      specularIntensity,
      reflectionTexture,
    } = like as PBRMaterial;
    if (isPbr(like) && ambientColor)
      Object.assign(material, {
        ambientColor,
        metallicF0Factor,
        environmentIntensity,
        directIntensity,
        specularIntensity,
        reflectionTexture,
      });
  }
  Object.assign(material, {
    transparencyMode: Material.MATERIAL_ALPHATEST,
    alphaCutOff: 0.5,
    backFaceCulling: false,
    fogEnabled: like.fogEnabled,
    blockDirtyMechanism: false,
  });
  return { material, dispose: () => (material.dispose(), white.dispose()) };
}

/** Shadow maps run no plugin, unless they are told to use the material's whole shader. */
function swayInShadows(material: Material): () => void {
  if (material.shadowDepthWrapper) return () => {};
  const wrapper = new ShadowDepthWrapper(material, material.getScene(), { standalone: true });
  material.shadowDepthWrapper = wrapper;
  return () => {
    material.shadowDepthWrapper = null;
    wrapper.dispose();
  };
}

function standEngine(host: BabylonHost): Engine {
  const { scene } = host;
  return {
    host,
    swayInShadows,
    addMesh: (request) => addMesh(scene, request),
    impostorMaterial: (name, like) => impostorMaterial(scene, name, like),
    readNode(node: TransformNode) {
      if (typeof node?.getChildMeshes !== 'function') return undefined;
      const meshes = [node as AbstractMesh, ...node.getChildMeshes()].filter(
        (mesh) => mesh.getTotalVertices?.() && !mesh.isBlocked,
      );
      for (const each of [node, ...meshes]) each.computeWorldMatrix(true);
      const materialsOf = ({ material }: AbstractMesh): (Material | null)[] =>
        (material as MultiMaterial | null)?.subMaterials ?? [material ?? scene.defaultMaterial];
      return {
        origin: node.getWorldMatrix().getTranslation().asArray(),
        drawables: meshes.flatMap((mesh) =>
          materialsOf(mesh).flatMap((material): [AbstractMesh, Material][] => (material ? [[mesh, material]] : [])),
        ),
      };
    },
    readAttributes(mesh) {
      const source = sourceOf(mesh);
      const kinds = source.getVerticesDataKinds().filter((kind) => !NOT_COPIED.test(kind));
      return Object.fromEntries(
        kinds.map((kind) => [
          kind,
          { size: source.getVertexBuffer(kind)!.getSize(), values: Float32Array.from(source.getVerticesData(kind)!) },
        ]),
      );
    },
    hide(mesh) {
      const { isVisible } = mesh;
      mesh.isVisible = false;
      return () => void (mesh.isVisible = isVisible);
    },
  };
}

/** Draws a forest of any size about the camera, until `dispose`. */
export async function plantForest(scene: Scene, options: PlantForestOptions = {}): Promise<Stand> {
  return Stand.plant(standEngine(hostForCall('plantForest', scene)), options);
}

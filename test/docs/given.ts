/** What the manual's examples take for granted. */
import type { Mesh as BabylonMesh, Material, Scene as BabylonScene } from '@babylonjs/core';
import type { Panorama, Vec3 } from 'oldgrowth/pbr';
import type { ReactNode } from 'react';
import type { Root } from 'react-dom/client';
import type { Mesh, Scene, WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';

type Each<Names extends string, Value> = Record<Names, Value>;

interface Anywhere
  extends
    Each<'colorUrl' | 'normalUrl' | 'roughnessUrl' | 'modelUrl' | 'inputPath' | 'outputPath', string>,
    Each<'normal' | 'view' | 'toLight' | 'reflected' | 'baseColor', Vec3>,
    Each<'metalness' | 'cosView', number> {
  sky: Panorama;
  walker: { x: number; z: number };
  root: Root;
  Trees(): ReactNode;
  onReady(): void;
}
type Meshes = 'trunk' | 'log' | 'table' | 'shelf' | 'fir' | 'maple' | 'giant' | 'fern' | 'grass';

export interface Given {
  node: Anywhere;
  'babylon-webgl2': Anywhere & Each<Meshes, BabylonMesh> & { scene: BabylonScene; litter: Material };
  'three-webgl': Anywhere & Each<Meshes, Mesh> & { scene: Scene; renderer: WebGLRenderer };
  'three-webgpu': Anywhere & Each<Meshes, Mesh> & { scene: Scene; renderer: WebGPURenderer };
}

export const NAMES =
  `colorUrl normalUrl roughnessUrl modelUrl inputPath outputPath normal view toLight reflected baseColor
  metalness cosView sky walker root Trees onReady trunk log table shelf fir maple giant fern grass scene renderer litter`.split(
    /\s+/,
  );

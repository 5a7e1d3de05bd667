/** What a light field is solved from. */
import type { MeshPart, Point, Rgb } from '../core/part.ts';

/** `timber` is trunks and twigs; `solid` is walls, rocks and anything else. Foliage without transmission is opaque. */
export type Medium = 'foliage' | 'timber' | 'ground' | 'solid';
export type Occluder = MeshPart & { medium: Medium };

export interface Leaves {
  /** Leaf area, one side, over the ground area beneath. Default 4. */
  leafAreaIndex?: number;
  /** Reflectance plus transmittance. The default is a mature broadleaf's. */
  leafColor?: Rgb;
}

/** A tree that is known only by its size. Lengths are in the scene's units. */
export interface ListedTree extends Leaves {
  /** The foot of the trunk. */
  position: Point;
  height: number;
  crownRadius: number;
  /** Height of the lowest leaves. Default a third of `height`. */
  crownBase?: number;
  /** Default `round`. */
  shape?: 'round' | 'cone';
  /** Default a sixtieth of `height`. */
  trunkRadius?: number;
}

/** A layer of leaves that follows the ground. Lengths are in the scene's units. */
export interface CanopyMap extends Leaves {
  /** Shares of `leafAreaIndex`, row by row from `min` to `max`: 0 to 1, or 0 to 255 in bytes. */
  density: ArrayLike<number>;
  columns: number;
  /** World X and Z of the map's corners. */
  min: readonly [number, number];
  max: readonly [number, number];
  /** Heights of the highest and lowest leaves above the ground. `base` defaults to a third of `top`. */
  top: number;
  base?: number;
}

export interface FieldScene {
  /** `Geometry` and `Look` objects are read once and recognised by identity, so replace one to change it. */
  occluders?: readonly Occluder[];
  trees?: readonly ListedTree[];
  canopy?: CanopyMap;
  /** Level ground without end, wherever no `ground` occluder lies. */
  groundHeight?: number;
  /** Its albedo. The default is leaf litter's. */
  groundColor?: Rgb;
  /** Without it, plants over 150 units tall mean centimetres. */
  metresPerUnit?: number;
}

import type { BarkSpecies } from '../../textures/bark-species.ts';
import type { Rgb } from '../../core/part.ts';

/** Linear RGB, or sRGB as `#rrggbb`. */
export type WoodColor = Rgb | `#${string}`;

/** The anatomy of a timber. Lengths are metres, and colours are those of planed, unfinished wood. */
export interface WoodSpecies {
  /** Heartwood grown in spring, and in summer. */
  earlywood: WoodColor;
  latewood: WoodColor;
  /** Sapwood's earlywood. */
  sapwood: WoodColor;
  sapwoodWidth: number;
  /** The mean. */
  ringWidth: number;
  /** The share of a ring that is latewood, 0 to 1. */
  latewoodShare: number;
  /** 0 where earlywood shades into latewood, 1 where it changes at once. */
  abruptness: number;
  /** `ring`: a band of large pores each spring. `semi-ring`: they thin out through the year. `none`: a softwood. */
  pores: 'ring' | 'semi-ring' | 'diffuse' | 'none';
  /** Of the largest pores, or of a softwood's resin canals or cells. */
  poreDiameter: number;
  /** Of the largest rays. */
  rayWidth: number;
  rayHeight: number;
  /** The rest run from 0 to 1. How plainly rays show. */
  rayContrast: number;
  knots: number;
  /** How far rings wander from a circle. */
  waviness: number;
  /** Streaks of colour in the heartwood. */
  streaks: number;
  /** Fibres that ripple along the trunk, as in a fiddle's back. */
  curl: number;
  lustre: number;
  /** The generated bark that is most like its own, for a whole log. */
  bark: BarkSpecies;
}

const maple: WoodSpecies = {
  earlywood: '#e2cca8',
  latewood: '#c4a079',
  sapwood: '#e6d2b0',
  sapwoodWidth: 0.05,
  ringWidth: 0.0028,
  latewoodShare: 0.14,
  abruptness: 0.3,
  pores: 'diffuse',
  poreDiameter: 0.00007,
  rayWidth: 0.0001,
  rayHeight: 0.0009,
  rayContrast: 0.5,
  knots: 0.02,
  waviness: 0.6,
  streaks: 0.2,
  curl: 0,
  lustre: 0.8,
  bark: 'bigleaf-maple',
};

export const WOOD_SPECIES = {
  oak: {
    earlywood: '#c5a87f',
    latewood: '#b5956b',
    sapwood: '#dbc8a4',
    sapwoodWidth: 0.03,
    ringWidth: 0.0034,
    latewoodShare: 0.45,
    abruptness: 0,
    pores: 'ring',
    poreDiameter: 0.0003,
    rayWidth: 0.0004,
    rayHeight: 0.025,
    rayContrast: 1,
    knots: 0.05,
    waviness: 0.4,
    streaks: 0.4,
    curl: 0,
    lustre: 0.5,
    bark: 'oak',
  },
  ash: {
    earlywood: '#d9c39e',
    latewood: '#c9af86',
    sapwood: '#e6d8ba',
    sapwoodWidth: 0.08,
    ringWidth: 0.0045,
    latewoodShare: 0.35,
    abruptness: 0,
    pores: 'ring',
    poreDiameter: 0.00025,
    rayWidth: 0.00005,
    rayHeight: 0.0004,
    rayContrast: 0.25,
    knots: 0.02,
    waviness: 0.4,
    streaks: 0.35,
    curl: 0,
    lustre: 0.55,
    bark: 'oak',
  },
  walnut: {
    earlywood: '#7d604a',
    latewood: '#594133',
    sapwood: '#c9b391',
    sapwoodWidth: 0.03,
    ringWidth: 0.0042,
    latewoodShare: 0.3,
    abruptness: 0,
    pores: 'semi-ring',
    poreDiameter: 0.0002,
    rayWidth: 0.00005,
    rayHeight: 0.0005,
    rayContrast: 0.25,
    knots: 0.05,
    waviness: 0.7,
    streaks: 0.9,
    curl: 0,
    lustre: 0.8,
    bark: 'oak',
  },
  maple,
  'curly-maple': /* @__PURE__ */ Object.assign({}, maple, { curl: 1, lustre: 1 }),
  cherry: {
    earlywood: '#bb8966',
    latewood: '#99694b',
    sapwood: '#e4cda6',
    sapwoodWidth: 0.025,
    ringWidth: 0.0038,
    latewoodShare: 0.24,
    abruptness: 0,
    pores: 'diffuse',
    poreDiameter: 0.00009,
    rayWidth: 0.00007,
    rayHeight: 0.0007,
    rayContrast: 0.55,
    knots: 0.04,
    waviness: 0.6,
    streaks: 0.45,
    curl: 0.08,
    lustre: 0.9,
    bark: 'red-alder',
  },
  pine: {
    earlywood: '#e0bf8e',
    latewood: '#b58755',
    sapwood: '#ead5a8',
    sapwoodWidth: 0.06,
    ringWidth: 0.0036,
    latewoodShare: 0.27,
    abruptness: 0.45,
    pores: 'none',
    poreDiameter: 0.00012,
    rayWidth: 0.00003,
    rayHeight: 0.0003,
    rayContrast: 0.2,
    knots: 0.55,
    waviness: 0.25,
    streaks: 0.3,
    curl: 0,
    lustre: 0.6,
    bark: 'pine',
  },
  'douglas-fir': {
    earlywood: '#dcac7c',
    latewood: '#a97248',
    sapwood: '#e8d2a8',
    sapwoodWidth: 0.04,
    ringWidth: 0.003,
    latewoodShare: 0.36,
    abruptness: 0.8,
    pores: 'none',
    poreDiameter: 0.00009,
    rayWidth: 0.00003,
    rayHeight: 0.0003,
    rayContrast: 0.2,
    knots: 0.15,
    waviness: 0.3,
    streaks: 0.3,
    curl: 0,
    lustre: 0.55,
    bark: 'douglas-fir',
  },
  cedar: {
    earlywood: '#b58763',
    latewood: '#7f5638',
    sapwood: '#e8d8b8',
    sapwoodWidth: 0.02,
    ringWidth: 0.0021,
    latewoodShare: 0.17,
    abruptness: 0.55,
    pores: 'none',
    poreDiameter: 0.00007,
    rayWidth: 0.00003,
    rayHeight: 0.0002,
    rayContrast: 0.2,
    knots: 0.2,
    waviness: 0.2,
    streaks: 1,
    curl: 0,
    lustre: 0.6,
    bark: 'western-red-cedar',
  },
} as const satisfies Record<string, WoodSpecies>;

export type WoodSpeciesName = keyof typeof WOOD_SPECIES;

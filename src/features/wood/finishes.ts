import type { WoodColor } from './species.ts';

/** What was done to the wood after it was sawn. Every number runs from 0 to 1. */
export interface WoodFinish {
  /** Of plain earlywood on a long face. Pores, latewood and end grain add to it. */
  roughness: number;
  /** How far it wets the fibres, which deepens their colour and brings out their lustre. */
  depth: number;
  /** How far it fills the pores level. */
  film: number;
  /** Multiplies the wood's colour. */
  tint: WoodColor;
  /** How much more of the tint pores, latewood and end grain take up. */
  soak: number;
  /** Years outdoors: grey, ridged and checked. */
  weathering: number;
  /** How far the finish has worn off a board's edges, and how scratched its faces are. */
  wear: number;
  sawMarks: number;
}

const finish = (differences: Partial<WoodFinish>): WoodFinish => ({
  roughness: 0.62,
  depth: 0,
  film: 0,
  tint: '#ffffff',
  soak: 0,
  weathering: 0,
  wear: 0.35,
  sawMarks: 0,
  ...differences,
});

export const WOOD_FINISHES = {
  raw: /* @__PURE__ */ finish({ sawMarks: 0.12 }),
  oil: /* @__PURE__ */ finish({ roughness: 0.4, depth: 0.8, tint: '#fdf4e9', soak: 0.3 }),
  wax: /* @__PURE__ */ finish({ roughness: 0.36, depth: 0.35, film: 0.3 }),
  varnish: /* @__PURE__ */ finish({ roughness: 0.2, depth: 1, film: 0.7, tint: '#fff0d2', wear: 0.25 }),
  lacquer: /* @__PURE__ */ finish({ roughness: 0.08, depth: 0.75, film: 0.97, wear: 0.1 }),
  stain: /* @__PURE__ */ finish({ roughness: 0.38, depth: 0.7, film: 0.2, tint: '#9d8670', soak: 1, wear: 0.7 }),
  weathered: /* @__PURE__ */ finish({ roughness: 0.78, weathering: 1, wear: 0.5, sawMarks: 0.2 }),
} satisfies Record<string, WoodFinish>;

export type WoodFinishName = keyof typeof WOOD_FINISHES;

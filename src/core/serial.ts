import { remember } from './remember.ts';

const serials = new WeakMap<object, number>();
let last = 0;
const next = (): number => ++last;

/** A whole number that an object keeps for life, and that no other has. */
export const serialOf = (object: object): number => remember(serials, object, next);

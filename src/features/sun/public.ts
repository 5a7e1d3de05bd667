/** What every engine's entry point exports beside `softSun`. */
export type { SoftSunOptions } from './options.ts';
export type { SoftSun } from './soft-sun.ts';

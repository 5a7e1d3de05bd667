/** What every engine's entry point exports beside its own functions. */
export { weatherOf, type Weather, type WeatherValues } from '../../scene/weather.ts';
export type { RoleSelectors } from '../../scene/facts.ts';
export type { Selector } from '../../scene/selector.ts';
export type { DebugView } from './effects.ts';
export type { Explanation } from './explain.ts';
export type { Forest, MaterialReport } from './forest.ts';
export type { LightForestOptions } from './options.ts';

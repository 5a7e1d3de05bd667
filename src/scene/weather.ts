import { remember } from '../core/remember.ts';

export interface WeatherValues {
  /** 0 is a clear sky. At 1 the sun is gone, and the sky is brighter for it. */
  overcast: number;
  /** 0 is dry. At 1 rain has soaked sheltered places too. */
  wetness: number;
}

function checkShare(name: string, value: number): void {
  if (typeof value === 'number' && value >= 0 && value <= 1) return;
  throw new RangeError(`weather.set: ${name} must be a number from 0 to 1, not ${value}.`);
}

/** A scene's one weather, which every capability shares. */
export class Weather implements WeatherValues {
  #overcast = 0;
  #wetness = 0;

  get overcast(): number {
    return this.#overcast;
  }

  get wetness(): number {
    return this.#wetness;
  }

  /** Shows in the next frame. It costs nothing, so it may be animated. */
  set({ overcast = this.#overcast, wetness = this.#wetness }: Partial<WeatherValues>): void {
    checkShare('overcast', overcast);
    checkShare('wetness', wetness);
    this.#overcast = overcast;
    this.#wetness = wetness;
  }
}

const weathers = new WeakMap<object, Weather>();

/** The weather of a Babylon.js or three.js scene. Every handle's `weather` is this object. */
export function weatherOf(scene: object): Weather {
  return remember(weathers, scene, () => new Weather());
}

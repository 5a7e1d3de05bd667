import { checked, SHARE } from '../core/options.ts';
import { remember } from '../core/remember.ts';

export interface WeatherValues {
  /** 0 is a clear sky. At 1 the sun is gone, and the sky is brighter for it. */
  overcast: number;
  /** 0 is dry. At 1 rain has soaked sheltered places too. */
  wetness: number;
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
    checked('weather.set', { overcast, wetness }, { overcast: SHARE, wetness: SHARE });
    this.#overcast = overcast;
    this.#wetness = wetness;
  }
}

const weathers = new WeakMap<object, Weather>();

/** The weather of a Babylon.js or three.js scene. Every handle's `weather` is this object. */
export function weatherOf(scene: object): Weather {
  return remember(weathers, scene, () => new Weather());
}

import { floor, fract } from '../gpu.ts';

/** `World.seconds` runs from 0 to this and starts again, so that a 32-bit float always holds it to 0.1 ms. */
export const TIME_PERIOD_SECONDS = 600;

/**
 * The angle, within one turn, of something that turns steadily. Every use of time goes through this. The rate is
 * rounded to whole turns in a period, so nothing jumps when the clock starts again.
 */
export function angleAt(seconds: number, radiansPerSecond: number): number {
  const turns = floor((radiansPerSecond * TIME_PERIOD_SECONDS) / (2 * Math.PI) + 0.5);
  return 2 * Math.PI * fract(seconds * (turns / TIME_PERIOD_SECONDS));
}

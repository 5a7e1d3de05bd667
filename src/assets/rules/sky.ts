import { figure, percent, type Rule } from './rule.ts';

export const skySun: Rule = {
  name: 'sky-sun',
  sky: ({ sun }) =>
    sun
      ? {
          severity: 'info',
          value: sun.share,
          found: `The sun gives ${percent(sun.share)} of the light.`,
          why: 'Inside the image it casts no shadow, and beside a directional light it is counted twice.',
          cure: 'Split it out with "oldgrowth sky".',
        }
      : undefined,
};

export const skyNoSun: Rule = {
  name: 'sky-no-sun',
  sky: ({ sun, brightest, meanLuminance: { all, above, below } }) =>
    sun
      ? undefined
      : {
          severity: 'info',
          value: brightest.share,
          found:
            `There is no dominant sun: the brightest texel (column ${brightest.column}, row ${brightest.row}; ` +
            `${Math.round(brightest.elevationDegrees)}° up) has luminance ${figure(brightest.luminance)}, and the 5° ` +
            `around it hold ${percent(brightest.share)} of the light. Mean luminance is ${figure(all)}: ` +
            `${figure(above)} above the horizon, ${figure(below)} below.`,
          why: 'Alone, it gives soft light with no shadows.',
          cure: 'Use it as it is, and add a directional light for sun flecks.',
        },
};

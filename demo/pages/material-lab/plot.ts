import * as pbr from 'oldgrowth/pbr';
import { vec3, type Vec3 } from 'oldgrowth/pbr';
import type { LabSettings } from './spheres.ts';

const UP = vec3(0, 0, 1);
const STEPS = 720;
const inPlane = (angle: number) => vec3(Math.sin(angle), 0, Math.cos(angle));

/** The lobes in the plane of the light, worked out on the CPU. The radius is logarithmic. */
export function plotLobes(canvas: HTMLCanvasElement, { baseColor, lightAngle, roughness }: LabSettings): void {
  const pen = canvas.getContext('2d')!;
  const light = inPlane(-lightAngle);
  const difference = (view: Vec3) => light.dot(pbr.halfVector(view, light));
  const lobes: [name: string, colour: string, brdf: (view: Vec3) => Vec3][] = [
    ['metal', '#ffc46b', (view) => pbr.specularGgx(UP, view, light, baseColor, roughness)],
    ['gloss', '#8fd0ff', (view) => pbr.specularGgx(UP, view, light, vec3(pbr.DIELECTRIC_F0), roughness)],
    ['diffuse', '#a9cf72', (view) => pbr.diffuseDisney(baseColor, view.z, light.z, difference(view), roughness)],
    ['sheen', '#e9a3e0', (view) => vec3(pbr.sheenCharlie(UP, view, light, roughness))],
  ];
  const reach = canvas.height - 40;
  const stroke = (colour: string, points: Vec3[]) => {
    pen.beginPath();
    for (const { x, z } of points) pen.lineTo(canvas.width / 2 + reach * x, reach + 4 - reach * z);
    pen.strokeStyle = pen.fillStyle = colour;
    pen.stroke();
  };
  pen.reset();
  Object.assign(pen, { lineWidth: 3, font: '24px system-ui', textAlign: 'center' });
  stroke('#ffffff80', [vec3(-1, 0, 0), vec3(1, 0, 0), vec3(0), light]);
  const views = Array.from({ length: STEPS + 1 }, (_, i) => inPlane(Math.PI * (i / STEPS - 0.5)));
  lobes.forEach(([name, colour, brdf], i) => {
    const radius = (view: Vec3) => Math.min(Math.log10(1 + 100 * pbr.luminance(brdf(view))) / 3, 1);
    stroke(
      colour,
      views.map((view) => view.mul(radius(view))),
    );
    pen.fillText(name, (canvas.width * (i + 0.5)) / lobes.length, canvas.height - 6);
  });
}

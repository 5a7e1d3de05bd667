import { element } from '../../shell/panel.ts';
import type { Vec3, View } from '../../stage/index.ts';
import { add, completeView, cross, normalise, subtract } from '../../stage/maths.ts';
import { LOG } from './pieces.ts';

export const SAW_RANGE = { min: 0.3, max: LOG.length };

/** Where a point appears on the canvas, in CSS pixels. Nothing if it is behind the eye. */
function project(point: Vec3, view: View, { clientWidth, clientHeight }: HTMLElement): number[] | undefined {
  const { eye, target, up, fov } = completeView(view);
  const forward = normalise(subtract(target, eye));
  const right = normalise(cross(forward, up));
  const [x, y, depth] = [right, cross(right, forward), forward].map((axis) =>
    subtract(point, eye).reduce((sum, value, i) => sum + value * axis[i], 0),
  );
  const scale = clientHeight / (2 * depth * Math.tan(fov / 2));
  return depth > 0.05 ? [clientWidth / 2 + x * scale, clientHeight / 2 - y * scale] : undefined;
}

/** The saw's grip: a slider that lies above the log in the picture, so that dragging it drags the saw. */
export function sawGrip(canvas: HTMLCanvasElement): { input: HTMLInputElement; follow(view: View): void } {
  const range = { min: `${SAW_RANGE.min}`, max: `${SAW_RANGE.max}`, step: '0.001' };
  const input = element('input', { type: 'range', ...range, ariaLabel: 'Saw', title: 'Drag the saw through the log' });
  canvas.after(input);
  const follow = (view: View) => {
    const [from, to] = [SAW_RANGE.min, SAW_RANGE.max].map((reach) =>
      project(add(LOG.start, [reach, LOG.radius + 0.04, 0]), view, canvas),
    );
    input.hidden = !from || !to;
    if (!from || !to) return;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    input.style.cssText = `position: fixed; margin: 0; cursor: grab; left: ${from[0] - 8}px; top: ${from[1] - 12}px;
      width: ${Math.hypot(dx, dy) + 16}px; height: 24px; transform-origin: 8px 12px; rotate: ${Math.atan2(dy, dx)}rad`;
  };
  return { input, follow };
}

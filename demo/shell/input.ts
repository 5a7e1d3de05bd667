import type { CameraRig } from './camera.ts';

/** Forward and right. By position, so that the keys are in the same place on every layout. */
const KEYS: Record<string, [number, number]> = {
  KeyW: [1, 0],
  KeyS: [-1, 0],
  KeyA: [0, -1],
  KeyD: [0, 1],
  ArrowUp: [1, 0],
  ArrowDown: [-1, 0],
};
const TURN_KEYS: Record<string, number> = { ArrowLeft: 1, ArrowRight: -1 };
const RUN_FACTOR = 3;
const RADIANS_A_SCREEN = 1.8;
const TRAVEL_A_WHEEL_PIXEL = 0.0015;
const TRAVEL_A_PINCH_PIXEL = 0.008;

export function inputHint({ walks }: CameraRig): string {
  const touch = matchMedia('(pointer: coarse)').matches;
  if (walks) return touch ? 'Drag to look · pinch to walk' : 'Drag to look · W A S D or arrows to walk · Shift to run';
  return `Drag to orbit · ${touch ? 'pinch' : 'scroll'} to zoom`;
}

/** Steers a rig by pointer and wheel, and returns the step that applies held keys in each frame. */
export function steer(rig: CameraRig, canvas: HTMLCanvasElement): (seconds: number) => void {
  const pointers = new Map<number, PointerEvent>();
  const held = new Set<string>();
  const gap = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  canvas.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
  canvas.addEventListener('pointermove', (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    const perPixel = RADIANS_A_SCREEN / canvas.clientHeight;
    if (other) rig.travel((gap(event, other) - gap(last, other)) * TRAVEL_A_PINCH_PIXEL, 0);
    else rig.drag((event.clientX - last.clientX) * perPixel, (event.clientY - last.clientY) * perPixel);
    pointers.set(event.pointerId, event);
  });
  canvas.addEventListener('wheel', (event) => rig.travel(-event.deltaY * TRAVEL_A_WHEEL_PIXEL, 0), { passive: true });

  addEventListener('keydown', (event) => {
    const adjustsControl = event.code.startsWith('Arrow') && (event.target as Element).matches('input, select');
    if (!adjustsControl && !event.ctrlKey && !event.metaKey) held.add(event.code);
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  return (seconds) => {
    const pace = seconds * (held.has('ShiftLeft') || held.has('ShiftRight') ? RUN_FACTOR : 1);
    for (const code of held) {
      if (code in KEYS) rig.travel(KEYS[code][0] * pace, KEYS[code][1] * pace);
      if (code in TURN_KEYS) rig.drag(TURN_KEYS[code] * seconds, 0);
    }
  };
}

/** Draws a white floor under a canopy that passes a quarter of the sky, and reports the floor's brightness. */
export function report(draw) {
  const canopy = {
    density: [1],
    columns: 1,
    min: [-99, -99],
    max: [99, 99],
    top: 9,
    leafAreaIndex: 1.83,
    leafColor: [0, 0, 0],
  };
  const options = { canopy, adaptation: false, quality: 'low' };
  const workerUrl = new URLSearchParams(location.search).get('workerUrl');
  const canvas = Object.assign(document.body.appendChild(document.createElement('canvas')), { width: 16, height: 16 });
  globalThis.outcome = draw(canvas, workerUrl ? { ...options, workerUrl } : options).then(
    (drawn = canvas) => {
      const copy = new OffscreenCanvas(16, 16).getContext('2d');
      copy.drawImage(drawn, 0, 0);
      return (copy.getImageData(8, 8, 1, 1).data[1] / 255) ** 2.2;
    },
    (error) => error.message,
  );
}

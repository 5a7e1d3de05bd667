/** An encoded image, and what to call it in a message. */
export interface ImageFile {
  name: string;
  bytes: Uint8Array;
  /** Holds colour, not data. It matters only to a float image, which is always linear. */
  isColor?: boolean;
}

export interface ImageHeader {
  width: number;
  height: number;
  format: string;
  hasAlpha: boolean;
  bitDepth: number;
  /** A JPEG that keeps its colour at half resolution. */
  subsampled?: boolean;
  ktx2?: { srgb: boolean; levels: number; gpuBytesPerTexel: number };
}

/** What the GPU that draws a scene really allows. */
export interface Device {
  /** Texels along a side. */
  maxTextureSize: number;
  maxTexture3dSize: number;
}

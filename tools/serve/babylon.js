export * from '@babylonjs/core';
export * from '@babylonjs/loaders/glTF/2.0/index.js';
export * from '@babylonjs/loaders/glTF/glTFFileLoader.js';

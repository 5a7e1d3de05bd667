import { InputError } from '../files/input.ts';
import { checkOutputs, writeWhole } from '../files/output.ts';
import { isModelPath, createIO, KNOWN_EXTENSIONS, readModel } from '../model/read.ts';
import { modelFiles } from '../model/write.ts';
import { woodRecipe, type WoodOptions } from '../../features/wood/options.ts';
import { bakeWood, type BakeOptions, type BakeSummary } from './bake.ts';

/** The geometry has changed, and is written plain. */
const COMPRESSIONS = /_(draco_mesh|meshopt)_compression$/;

/** `dropped` names the input's extensions that could not be carried over. */
export async function bakeWoodFile(
  input: string,
  output: string,
  options: WoodOptions & BakeOptions,
): Promise<BakeSummary & { dropped: string[] }> {
  const recipe = woodRecipe(options);
  if (!isModelPath(output)) throw new InputError(`The output "${output}" must end in .glb or .gltf.`);
  const { document, json: original, paths } = await readModel(input);
  await checkOutputs([output], paths);
  const summary = await bakeWood(document, recipe, options);

  const root = document.getRoot();
  const formats = root.listTextures().map((texture) => texture.getMimeType());
  for (const extension of root.listExtensionsUsed()) {
    const name = extension.extensionName;
    const format = /_texture_(webp|avif|basisu)$/.exec(name)?.[1].replace('basisu', 'ktx2');
    const idle = name.includes('_materials_') && !extension.listProperties().some((of) => of.listParents().length);
    if (COMPRESSIONS.test(name) || idle || (format && !formats.includes(`image/${format}`))) extension.dispose();
  }
  for (const buffer of root.listBuffers()) buffer.dispose();
  const buffer = document.createBuffer().setURI('geometry');
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer);
  for (const texture of root.listTextures()) texture.setURI('');

  const { json, resources } = await createIO().writeJSON(document);
  const images = json.images!.map(({ uri }) => resources[uri!]);
  await writeWhole(modelFiles({ json, images, buffers: [resources.geometry] }, output), paths);
  return { ...summary, dropped: (original.extensionsUsed ?? []).filter((name) => !KNOWN_EXTENSIONS.has(name)) };
}

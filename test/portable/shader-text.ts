/** Reads the generated shader text, to find what some real drivers get wrong and software rendering never shows. */

const IMPLICIT_GRADIENT = {
  wgsl: /\b(dpd[xy]|fwidth|textureSample|textureSampleBias|textureSampleCompare)\(/,
  glsl: /\b(dFd[xy]|fwidth|texture)\(/,
};

/** Every generated function and struct, whether or not it is exported. */
export function allShaderCode() {
  const found = new Set();
  const visit = (code) => found.has(code) || (found.add(code), code.uses.forEach(visit));
  const sources = import.meta.glob('../../src/shading/**/*.ts');
  for (const [path, module] of Object.entries(import.meta.glob('../../src/generated/**/*.ts', { eager: true }))) {
    // The build leaves behind the text of a module that is gone.
    if (path.replace('/generated/', '/shading/') in sources) Object.values(module).forEach(visit);
  }
  return [...found];
}

/** Whether this stretch of a function's text needs the neighbouring pixels, itself or through a call. */
export function takesGradient(code, language, text = code[language]) {
  return (
    IMPLICIT_GRADIENT[language].test(text) ||
    code.uses.some((used) => text.includes(`${used.name}(`) && takesGradient(used, language))
  );
}

/**
 * The text of a function that not every pixel need reach: a branch, a loop, the arms of `?:`, and all after a return
 * from a branch. A bare block, which a struct's copy makes, is none of them.
 */
export function divergentText(text) {
  const isBranch = [];
  let [returned, choosing, found] = [false, false, ''];
  for (let at = text.indexOf('{') + 1; at < text.length; at++) {
    if (text[at] === '{') isBranch.push(/(\)|else)$/.test(text.slice(0, at)));
    if (text[at] === '}') isBranch.pop();
    choosing = text[at] === '?' || (choosing && text[at] !== ';');
    const inBranch = isBranch.includes(true);
    returned ||= inBranch && text.startsWith('return', at);
    if (inBranch || returned || choosing) found += text[at];
  }
  return found;
}

/** The headers of WGSL loops that do not count by one from a literal to a literal. */
export function unboundedLoops(wgsl) {
  const counted = /^for\(var (\w+)(:\w+)?=-?[\d.]+;\(?\1<=?[\d.]+\)?;\1(\+\+|\+=1\.?)\)$/;
  return (wgsl.match(/\b(for|while|loop)\b[^{]*/g) ?? []).filter((header) => !counted.test(header));
}

/**
 * In GLSL a derivative is undefined once a neighbouring pixel has been discarded. So a shader's discards are only noted
 * until the surface stage has taken its last derivative. In WGSL a discarded pixel goes on serving its neighbours.
 */

/** Goes before the code that discards. Leave it out of a shader that never does, which keeps its early depth test. */
export const HOLD_DISCARDS = `
bool ogHolding=true;
bool ogDiscarded=false;
void ogDiscardIfDue(){if(ogDiscarded&&!ogHolding)discard;}
void ogDiscard(){ogDiscarded=true;ogDiscardIfDue();}
#define discard ogDiscard()
`;

export const RELEASE_DISCARDS = '\n#ifdef discard\nogHolding=false;ogDiscardIfDue();\n#endif\n';

/** Whether a fragment shader discards. One that may return early, and so never release them, is left as it is. */
export const canHoldDiscards = (shader: string, discardsInIncludes = false): boolean =>
  (discardsInIncludes || /\bdiscard\s*;/.test(shader)) && !/\breturn\s*;/.test(shader);

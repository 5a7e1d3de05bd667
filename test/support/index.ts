export { TARGETS } from '../../demo/stage/types.ts';
export { inPage, onStage, screenshot } from '../../tools/browser/run.ts';
export { closeSession, fileUrl, openPage } from '../../tools/browser/session.ts';

import { serveField } from './serve.ts';

const serve = serveField((reply) => postMessage(reply, { transfer: reply.atlas ? [reply.atlas.data.buffer] : [] }));
onmessage = ({ data }) => serve(data);

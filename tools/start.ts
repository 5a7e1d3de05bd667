import { InvalidArgumentError, program } from 'commander';
import { runCommand } from './command.ts';
import { serveSource } from './serve/server.ts';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

program
  .name('npm start --')
  .description('Serves the demo.')
  .option('--port <number>', 'the port (default: 5173, or the next free one)', parsePort)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .action(async ({ port, host }: { port?: number; host: string }) => {
    const { origin } = await serveSource({ port, host, strictPort: port !== undefined });
    console.log(`The demo is at ${origin}/`);
  });

await runCommand(program);

// Runs the WebAssembly module off the page's thread.

import type { Reply, Request } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): void;
}

/** Each request has a new instance, so one that traps harms no other and its memory is given back. */
async function answer(module: WebAssembly.Module, request: Request) {
  // Addresses arrive as signed numbers.
  const bytes = (start: number, length: number) => new Uint8Array(exports.memory.buffer, start >>> 0, length);
  const reply = (start: number, length: number) => send(JSON.parse(new TextDecoder().decode(bytes(start, length))));
  const exports = (await WebAssembly.instantiate(module, { host: { reply } })).exports as unknown as Exports;
  const encoded = new TextEncoder().encode(JSON.stringify(request));
  bytes(exports.reserve(encoded.length), encoded.length).set(encoded);
  exports.answer();
}

function send(reply: Reply) {
  postMessage(reply);
}

function explain(error: unknown): string {
  const cause = /call stack|recursion/i.test(String(error))
    ? "This spec recurses more deeply than a browser allows."
    : `The solver gave up, most likely for lack of memory (${error}).`;
  return `${cause} The puzzlec command has more room.`;
}

addEventListener("message", ({ data }: MessageEvent<{ module: WebAssembly.Module; request: Request }>) => {
  answer(data.module, data.request).catch((error) => send({ kind: "failed", text: explain(error) }));
});

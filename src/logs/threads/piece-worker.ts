import { parentPort, workerData } from "node:worker_threads";
import { TokenCounter } from "../../signals/tokens.js";
import { ByteWriter } from "../../trace/disk/bytes.js";
import { writeCalls } from "../../trace/disk/packed-calls.js";
import { readPiece } from "../files/piece.js";
import { spillOf } from "../spill/spill.js";
import { LIMIT, NEXT, type PieceMessage, type PieceQueue } from "./piece-threads.js";

const { job, spill: plan, marks } = workerData as PieceQueue;
const spill = plan && spillOf(plan);
const tokens = new TokenCounter();
const writer = new ByteWriter();

function read(index: number): PieceMessage {
  const piece = readPiece(job, index, tokens, spill);
  writeCalls(writer, piece.ahead?.found.result.calls.splice(0) ?? []);
  return [index, piece, new Uint8Array(writer.take())];
}

for (let index = Atomics.add(marks, NEXT, 1); index < job.pieces; index = Atomics.add(marks, NEXT, 1)) {
  for (let limit = Atomics.load(marks, LIMIT); limit <= index; limit = Atomics.load(marks, LIMIT))
    Atomics.wait(marks, LIMIT, limit);
  parentPort?.postMessage(read(index));
}
spill?.flush();

import { parentPort, workerData } from "node:worker_threads";
import { spillOf } from "../spill/spill.js";
import type { CallForm } from "./call-forms.js";
import { drain, type FileQueue } from "./file-queue.js";

const queue = workerData as FileQueue<CallForm>;
for await (const read of drain(queue)) parentPort?.postMessage(read);
if (queue.spill) spillOf(queue.spill).flush();

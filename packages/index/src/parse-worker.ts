import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { analyseAll, type Job, type Location } from './build/analyse.js';
import { Languages } from './languages/registry.js';

const port = parentPort as MessagePort;
const languages = new Languages();

// One batch at a time: the main thread matches answers to batches by their order.
for await (const [jobs] of on(port, 'message')) {
  port.postMessage(await analyseAll(jobs as Job[], workerData as Location, languages), []);
}

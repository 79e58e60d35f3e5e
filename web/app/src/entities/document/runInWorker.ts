import type { WorkerOperations } from "./text.worker";

/** Runs an operation of `text.worker.ts` in a new worker, which is terminated afterwards to free its memory. */
export function runInWorker<Name extends keyof WorkerOperations>(
  name: Name,
  input: Parameters<WorkerOperations[Name]>[0],
): Promise<ReturnType<WorkerOperations[Name]>> {
  const worker = new Worker(new URL("./text.worker.ts", import.meta.url), { type: "module" });
  return new Promise<ReturnType<WorkerOperations[Name]>>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ReturnType<WorkerOperations[Name]>>) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(`The ${name} worker failed: ${message}`));
    worker.postMessage({ name, input });
  }).finally(() => worker.terminate());
}

import { setTimeout } from "node:timers/promises";
import type { LogOutputChannel } from "vscode";

/** Gathers calls for some milliseconds into one run of `task`. Runs never overlap. */
export function throttled(milliseconds: number, log: LogOutputChannel, task: () => Promise<void>) {
  let running = false;
  let wanted = false;
  return async (): Promise<void> => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      await setTimeout(milliseconds);
      wanted = false;
      await task().catch((error) => log.warn(String(error)));
    }
    running = false;
  };
}

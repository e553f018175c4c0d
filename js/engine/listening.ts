// A script that awaits what one of its listeners will do must live on. One that has finished must not.

const FOREVER_MS = 2 ** 31 - 1;

let listeners = 0;
let isScriptRunning = false;
let timer: NodeJS.Timeout | undefined;

function update(): void {
  clearTimeout(timer);
  timer = listeners > 0 && isScriptRunning ? setTimeout(update, FOREVER_MS) : undefined;
}

export function countListeners(change: number): void {
  listeners += change;
  update();
}

export function setScriptRunning(isRunning: boolean): void {
  isScriptRunning = isRunning;
  update();
}

export function hasListeners(): boolean {
  return listeners > 0;
}

// How many timers and frames the page has asked for. Their ids are shared between worlds, so those that are not ours are the page's.
let ownTimers = 0;
let ownFrames = 0;

export function setTimer(callback: () => void, delay?: number): number {
  ownTimers++;
  return Number(setTimeout(callback, delay));
}

export function requestFrame(callback: () => void): number {
  ownFrames++;
  return requestAnimationFrame(callback);
}

export function timersOfPage(): number {
  const id = setTimer(() => {});
  clearTimeout(id);
  return id - ownTimers;
}

export function framesOfPage(): number {
  const id = requestFrame(() => {});
  cancelAnimationFrame(id);
  return id - ownFrames;
}

// The parts of Bun and of the jsc shell that the preloads use.

interface JscSource {
  sourceID: number;
}

interface JscTraces {
  interval: number;
  traces: unknown[];
  sources?: JscSource[];
}

interface JscProfiler {
  startSamplingProfiler(): void;
  /** Returns the samples taken since the last call. */
  samplingProfilerStackTraces(): JscTraces;
}

/** The global object of the jsc shell. */
interface JscShell extends JscProfiler {
  quit(...words: unknown[]): void;
  setTimeout(callback: () => unknown, delay?: number): unknown;
  writeFile(path: string, text: string): void;
  [hook: symbol]: () => void;
}

declare const Bun: { isMainThread: boolean };

declare module 'bun:jsc' {
  const profiler: JscProfiler;
  export = profiler;
}

declare module 'bun:test' {
  export function afterAll(callback: () => void): void;
}

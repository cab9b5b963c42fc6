// Starts the fleet job on Spark processes of this machine, which listen only on the loopback address.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

import { execute, projectRoot, scratchFolder } from '../e2e/support/tickscope.mjs';

const tools = path.join(projectRoot, 'build-spark/bin');
const job = path.join(projectRoot, 'fleet/job.py');

export const withoutSpark = !fs.existsSync(tools) && 'PySpark is not installed; `make test-fleet` installs it if micromamba is on PATH';
export const TWO_EXECUTORS = 'local-cluster[2,1,1024]';

/** Runs the job with no cluster, which is enough for arguments that it refuses. */
export const runWithoutCluster = (args) => execute(path.join(tools, 'python'), ['-B', job, ...args]);

/** Returns the driver's `pid`, whether it `isRunning()`, and a promise of its `ending`: status, stdout and stderr. */
export function submit(master, args) {
  const scratch = scratchFolder();
  const child = spawn('spark-submit', ['--master', master, '--conf', 'spark.ui.enabled=false', job, ...args], {
    cwd: scratch,
    timeout: 900_000,
    env: { ...process.env, PATH: `${tools}${path.delimiter}${process.env.PATH}`, PYTHONDONTWRITEBYTECODE: '1',
      SPARK_LOCAL_IP: '127.0.0.1', SPARK_WORKER_DIR: scratch, SPARK_LOCAL_DIRS: scratch },
  });
  const text = { stdout: '', stderr: '' };
  for (const stream of Object.keys(text)) child[stream].on('data', (chunk) => (text[stream] += chunk));
  return {
    pid: child.pid,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    ending: once(child, 'close').then(([status]) => ({ status, ...text })),
  };
}

const childrenOf = (pid) => execute('pgrep', ['-P', String(pid)]).stdout.split('\n').filter(Boolean).map(Number);
const isBelow = (pid, ancestor) => childrenOf(ancestor).some((child) => child === pid || isBelow(pid, child));

/** The process id of the executor JVM under which `pid` runs. It is one of the two that this driver started. */
export function executorAbove(pid, driver) {
  const executors = childrenOf(driver.pid).filter((child) => execute('ps', ['-ww', '-o', 'args=', String(child)]).stdout.includes('ExecutorBackend'));
  assert.equal(executors.length, 2);
  return executors.find((executor) => isBelow(pid, executor)) ?? assert.fail(`no executor runs process ${pid}`);
}

// `tickscope attach` and the lives of processes: families, ends, signals, namespaces and missing rights.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { testOfRecording, user } from './support/attach.mjs';
import {
  METHODS, TIER_FLAGS, WORK, assertNear, assertPartsAddUp, assertPlantedLine, attachDuring, beginAttach, compile, lineOf,
  needsCompiler, needsPtrace, totalOf,
} from './support/planted.mjs';
import { findProgram, program } from './support/tickscope.mjs';

const FLAGS = TIER_FLAGS.baseline;
const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
const processesIn = (folder) => ascending(user.json(folder).threads.map((thread) => thread.process));

async function startFamily() {
  const script = user.copyOf(WORK);
  const primary = path.join(path.dirname(script), 'planted-family.js');
  fs.copyFileSync(program('planted-family.js'), primary);
  return Object.assign(await user.start([user.node, ...FLAGS, primary]), { script });
}

testOfRecording('several processes each keep their own work', async () => {
  const [first, second] = [await user.startProgram(WORK, FLAGS), await user.startProgram(WORK, FLAGS)];
  const { folder, truth } = await attachDuring([first.pid, second.pid], () => Promise.all([first.ask('larger', 300), second.ask('smaller', 150)]));
  assert.deepEqual(processesIn(folder), ascending([first.pid, second.pid]));
  assertNear(totalOf('larger', folder, '--process', first.pid), truth[0], 0.25, 'the first');
  assertNear(totalOf('smaller', folder, '--process', second.pid), truth[1], 0.25, 'the second');
  assert.deepEqual([totalOf('smaller', folder, '--process', first.pid), totalOf('larger', folder, '--process', second.pid)], [0, 0]);
  for (const { script, pid } of [first, second]) assertPlantedLine(script, folder, '--process', pid);
}, needsPtrace);

testOfRecording('without --children, children are left alone, and named', async () => {
  const primary = await startFamily();
  const child = await primary.ask('fork');
  const { folder, stderr } = await attachDuring([primary.pid], () => primary.ask('pass', child, 'work', 150));
  assert.deepEqual(processesIn(folder), [primary.pid]);
  assert.match(stderr, new RegExp(`child process ${child} also runs Node.*--children`));
}, needsPtrace);

for (const [method, needs] of METHODS) {
  testOfRecording(`${method}: --children follows a cluster, and children that start later, also below a shell`, async () => {
    const primary = await startFamily();
    const children = [await primary.ask('fork')];
    const { folder, truth } = await attachDuring([primary.pid, '--children', '--method', method], async () => {
      children.push(await primary.ask('fork'), await primary.ask('startBelowShell'));
      await sleep(400); // New processes are only looked for now and then.
      const spent = [];
      for (const pid of children) spent.push(await primary.ask('pass', pid, 'work', 150));
      return spent;
    });
    assert.deepEqual(processesIn(folder), ascending([primary.pid, ...children]));
    children.forEach((pid, i) => {
      assertNear(totalOf('work', folder, '--process', pid), truth[i], 0.3, `child ${i}`);
      assertPlantedLine(primary.script, folder, '--process', pid);
    });
    assertPartsAddUp(user.json(folder));
  }, needs);

  for (const [how, end, ending] of [['exits', (target) => target.tell('exit'), 0], ['is killed', (target) => target.signal('SIGKILL'), 'SIGKILL']]) {
    testOfRecording(`${method}: the recording ends, and is whole, when the target ${how}`, async () => {
      const target = await user.startProgram(WORK, FLAGS);
      const recorder = await beginAttach([target.pid, '--method', method]);
      const truth = await target.ask('work', 200);
      await target.ask('keepBusy');
      end(target);
      assert.deepEqual([await target.ended, await recorder.ended], [ending, 0], recorder.stderr);
      assert.match(recorder.stdout, /inner/);
      assertNear(totalOf('work', recorder.folder), truth, 0.25, 'the work');
      assertPlantedLine(target.script, recorder.folder);
    }, needs);
  }

  for (const [signal, ending] of [['SIGINT', 0], ['SIGKILL', 'SIGKILL']]) {
    testOfRecording(`${method}: after ${signal} to tickscope the folder is readable, and the target runs on`, async () => {
      const target = await user.startProgram(WORK, FLAGS);
      await target.ask('keepBusy');
      const recorder = await beginAttach([target.pid, '--method', method]);
      await sleep(signal === 'SIGKILL' ? 1200 : 300);
      recorder.signal(signal);
      assert.equal(await recorder.ended, ending, recorder.stderr);
      assert.equal(await target.ask('ping'), 'pong');
      for (const thread of fs.readdirSync(`/proc/${target.pid}/task`))
        assert.match(fs.readFileSync(`/proc/${target.pid}/task/${thread}/status`, 'utf8'), /^State:\s+[RSD][^]*^TracerPid:\s+0$/m);
      assertPlantedLine(target.script, recorder.folder);
    }, needs);
  }
}

testOfRecording('ptrace: every signal that is sent to the target arrives', async () => {
  const target = await user.startProgram(WORK, FLAGS);
  await target.ask('echoSignal', 'SIGUSR2');
  await target.ask('keepBusy');
  const { folder } = await attachDuring([target.pid, '--method', 'ptrace', '--interval', '200us'], async () => {
    // One at a time, because the kernel merges signals that are pending together.
    for (let i = 0; i < 200; i++) {
      target.signal('SIGUSR2');
      assert.equal(await target.next(), 'SIGUSR2');
    }
    assert.equal(await target.ask('ping'), 'pong');
    target.signal('SIGTERM');
    assert.equal(await target.ended, 'SIGTERM');
  });
  assertPlantedLine(target.script, folder);
}, { ...needsPtrace, tries: 1 });

testOfRecording('ptrace: a target that is stopped stays so until it is continued', async () => {
  const target = await user.startProgram(WORK, FLAGS);
  await target.ask('keepBusy');
  const cpuTime = () => parseInt(fs.readFileSync(`/proc/${target.pid}/schedstat`, 'utf8')) / 1e6;
  await attachDuring([target.pid, '--method', 'ptrace'], async () => {
    target.signal('SIGSTOP');
    await sleep(150);
    const before = cpuTime();
    await sleep(250);
    assert.ok(cpuTime() - before < 20, `it ran for ${cpuTime() - before} ms`);
    target.signal('SIGCONT');
    assert.equal(await target.ask('ping'), 'pong');
  });
}, { ...needsPtrace, tries: 1 });

/** That `attach` and `dump` both find the planted lines. */
async function assertIsReadable(target, pid, script) {
  const { folder } = await attachDuring([pid], () => target.ask('work', 200));
  assertPlantedLine(script, folder);
  assert.match(user.json('lines', folder).rows[0].text, /% 9967/);
  assert.match(user.text('tree', folder, '--json'), /"uv_run"/, 'native frames have names');
  await target.ask('hang', 'nap');
  await sleep(100);
  const frame = user.json('dump', pid).threads[0].stack.find(({ name }) => name === 'nap');
  assert.deepEqual([frame?.file, frame?.line], [script, lineOf('the wait')]);
}

/** A shell command that copies the Node at $1 to $2/bin/node. Conda's Node finds its libraries in ../lib. */
const COPY_NODE = `mkdir "$2/bin" "$2/lib" && cp "$1" "$2/bin/node" &&
  for library in $(ldd "$1" | grep -o '/.*/bin/\\.\\./lib/[^ ]*'); do
    case $library in *libnode*) cp "$library" "$2/lib";; *) ln -s "$library" "$2/lib";; esac
  done`;

const UNSHARE = ['unshare', ...(user.isRoot ? [] : ['--map-root-user']), '--mount', '--pid', '--fork', '--mount-proc'];
const unshareTrial = findProgram('unshare') && user.execute([...UNSHARE, 'mount', '-t', 'tmpfs', 'none', user.folder()]);
const needsNamespaces = !unshareTrial ? 'needs unshare' : unshareTrial.status !== 0 && `this machine refuses: ${unshareTrial.stderr.trim()}`;

testOfRecording('a target in its own mount and PID namespace, whose Node and script exist only there', async () => {
  const inside = user.folder();
  const target = await user.start([...UNSHARE, 'sh', '-c',
    `mount -t tmpfs none "$2" && ${COPY_NODE} && cp "$3"/*.js "$2" && exec "$2/bin/node" ${FLAGS.join(' ')} "$2/${WORK}"`,
    'sh', user.node, inside, path.dirname(user.copyOf(WORK))]);
  assert.deepEqual([target.ready.pid, fs.readdirSync(inside)], [1, []]);
  const pid = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name)).find((id) => parentOf(id) === target.pid);
  await assertIsReadable(target, pid, path.join(inside, WORK));
}, { skip: needsPtrace.skip || needsNamespaces });

function parentOf(pid) {
  try {
    return Number(/^PPid:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return undefined; // It has ended meanwhile.
  }
}

testOfRecording('a Node that was deleted after it started, as by an upgrade', async () => {
  const [copy, script] = [user.folder(), user.copyOf(WORK)];
  const target = await user.start(['sh', '-c', `${COPY_NODE} && exec "$2/bin/node" ${FLAGS.join(' ')} "$3"`, 'sh', user.node, copy, script]);
  fs.rmSync(path.join(copy, 'bin/node'));
  fs.copyFileSync(findProgram('true'), path.join(copy, 'bin/node'));
  await assertIsReadable(target, target.pid, script);
}, needsPtrace);

testOfRecording('a Node that was deleted before it started', async () => {
  const [copy, script] = [user.folder(), user.copyOf(WORK)];
  const target = await user.start(['sh', '-c', `${COPY_NODE} && exec 7<"$2/bin/node" && rm "$2/bin/node" && exec /proc/self/fd/7 ${FLAGS.join(' ')} "$3"`,
    'sh', user.node, copy, script]);
  assert.match(fs.readlinkSync(`/proc/${target.pid}/exe`), /deleted/);
  await assertIsReadable(target, target.pid, script);
}, needsPtrace);

const withoutPerf = !needsCompiler && compile('without-perf.c', 'without-perf');

testOfRecording('where perf is refused, attach uses ptrace and says so, unless perf was asked for', async () => {
  const target = await user.startProgram(WORK, FLAGS);
  const { folder, stderr } = await attachDuring([target.pid], () => target.ask('work', 200), { launcher: [withoutPerf] });
  assert.match(stderr, /perf.*refused[^]*ptrace/);
  assertPlantedLine(target.script, folder);
  const cwd = user.folder();
  const refused = user.execute([withoutPerf, user.tickscope, 'attach', target.pid, '--method', 'perf', '--duration', '100ms'], { cwd });
  assert.deepEqual([refused.status, fs.readdirSync(cwd), target.stderr], [1, [], '']);
  assert.match(refused.stderr, /perf.*refused/);
}, needsPtrace);

testOfRecording('where perf is refused, run records the plain log and says so', async () => {
  const folder = user.folder();
  const { status, stdout, stderr } = user.execute([withoutPerf, user.tickscope, 'run', '-o', folder, '--',
    user.node, '-p', 'require(process.argv[1]).larger(300)', user.copyOf(WORK)]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /perf[^]*only V8's log/);
  assertNear(totalOf('larger', folder), Number(stdout), 0.5, 'the work');
}, { skip: needsCompiler });

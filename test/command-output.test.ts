import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { commandInFolder } from './support/command.js';

const { inFolder, save, run, runInShell, runPatched } = commandInFolder();
const JOB = ['a.png', '--out', 'out', '--write', 'json,npy'];
const NO_HARD_LINKS = `fs.linkSync = () => { throw fail('EPERM'); }`;

beforeEach(async () => {
  mkdirSync(inFolder('out'));
  await save('a.png');
});

const outputNames = () => readdirSync(inFolder('out'));
const read = (name) => readFileSync(inFolder('out', name), 'latin1');
const write = (name, text) => writeFileSync(inFolder('out', name), text);
const contents = () => Object.fromEntries(outputNames().map((name) => [name, read(name)]));
const failure = (message) => ({ status: 1, stderr: expect.stringMatching(message) });

describe('a file in the way', () => {
  test('is replaced only with --overwrite, which keeps its mode', () => {
    write('a.labels.npy', 'mine');
    chmodSync(inFolder('out/a.labels.npy'), 0o660);
    expect(run(...JOB)).toMatchObject(failure(/a.labels.npy exists with different content.*--overwrite/));
    expect(contents()).toEqual({ 'a.labels.npy': 'mine' });
    expect(run(...JOB, '--overwrite').status).toBe(0);
    expect(contents()).toEqual({
      'a.json': expect.stringMatching(/^{/),
      'a.labels.npy': expect.stringMatching('NUMPY'),
    });
    expect(statSync(inFolder('out/a.labels.npy')).mode & 0o777).toBe(0o660);
  });

  test('is no obstacle to the same run on the other backend, but is to other labels of the same size', () => {
    const everything = [...JOB, '--write', 'overlay,mean,png,svg,geojson'];
    run(...everything);
    const before = contents();
    expect(run(...everything, '--backend', 'webgpu').status).toBe(0);
    expect(run('a.png', '--out', 'out', '--write', 'npy', '--superpixels', '9')).toMatchObject(failure(/different/));
    expect(contents()).toEqual(before);
  });

  test.each([
    ['a folder', (path) => mkdirSync(path)],
    ['a link to a missing file', (path) => symlinkSync('nowhere', path)],
    ['read-only', (path) => writeFileSync(path, 'mine', { mode: 0o444 })],
  ])('that is %s stays, even with --overwrite', (kind, make) => {
    make(inFolder('out/a.labels.npy'));
    const { ino } = lstatSync(inFolder('out/a.labels.npy'));
    expect(run(...JOB, '--overwrite')).toMatchObject(failure(`a.labels.npy: it is ${kind}`));
    expect([outputNames(), lstatSync(inFolder('out/a.labels.npy')).ino]).toEqual([['a.labels.npy'], ino]);
  });

  test('that is a link is written through, but not twice', () => {
    writeFileSync(inFolder('elsewhere'), 'mine');
    symlinkSync('../elsewhere', inFolder('out/a.json'));
    expect([run(...JOB).status, read('a.json')]).toEqual([1, 'mine']);
    expect(run(...JOB, '--overwrite').status).toBe(0);
    expect(JSON.parse(read('../elsewhere')).count).toBe(400);
    symlinkSync('../elsewhere', inFolder('out/a.svg'));
    expect(run(...JOB, '--write', 'svg', '--overwrite')).toMatchObject(failure(/are one file/));
  });

  test('is kept by --skip-existing, which completes an image or does not open it', () => {
    write('a.json', 'mine');
    const outputs = ['out/a.json', 'out/a.labels.npy'];
    const resume = (...flags) => run(...JOB, '--skip-existing', ...flags);
    expect(JSON.parse(resume('--json').stdout)).toMatchObject({ count: 400, outputs, kept: ['out/a.json'] });
    expect(contents()).toEqual({ 'a.json': 'mine', 'a.labels.npy': expect.stringMatching('NUMPY') });
    writeFileSync(inFolder('a.png'), 'not a picture');
    expect(JSON.parse(resume('--json').stdout)).toEqual({ file: 'a.png', skipped: true, outputs });
    expect(resume()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^a.png: skipped/) });
  });
});

describe.each([
  ['with', ''],
  ['without', NO_HARD_LINKS],
])('%s hard links, a file that another run makes meanwhile', (_name, patch) => {
  const race = (text, ...flags) => {
    const rival = `fs.fsync = (...given) => { real.writeFileSync('out/a.json', ${JSON.stringify(text)}); real.fsync(...given); }`;
    return runPatched(`${patch}; ${rival}`, ...JOB, ...flags);
  };

  test('is not replaced', () => {
    expect(race('theirs')).toMatchObject(failure(/a.json exists with different content/));
    expect(contents()).toEqual({ 'a.json': 'theirs' });
  });

  test('is accepted if it is equal', () => {
    run(...JOB);
    const expected = contents();
    for (const name of outputNames()) rmSync(inFolder('out', name));
    expect([race(expected['a.json']).status, contents()]).toEqual([0, expected]);
  });
});

describe('a failed write changes no file and leaves none', () => {
  const OLD = { 'a.labels.npy': 'old' };
  beforeEach(() => write('a.labels.npy', 'old'));

  test('when the disk takes only a part', () => {
    // 8 kB hold the label PNG, and a third of the npy.
    expect(runInShell('ulimit -f 8; slic a.png --out out --write png,npy --overwrite')).toMatchObject(
      failure(/Cannot write out.a.labels.npy: file too large/),
    );
    expect(contents()).toEqual(OLD);
  });

  test.each([
    ['fsync', `fs.fsync = (_, done) => done(fail('ENOSPC'))`],
    [
      'close',
      `fs.fsync = (_, done) => { fs.closeSync = () => { throw fail('ENOSPC'); }; syncBuiltinESMExports(); done(); }`,
    ],
    ['the last rename', `fs.renameSync = () => { throw fail('ENOSPC'); }`],
    ['a rename onto a reserved name', `${NO_HARD_LINKS}; fs.renameSync = () => { throw fail('ENOSPC'); }`],
  ])('when %s fails', (_name, patch) => {
    expect(runPatched(patch, ...JOB, '--overwrite')).toMatchObject(failure(/Cannot write out.a.*no space left/));
    expect(contents()).toEqual(OLD);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('on %s', (signal) => {
    const patch = `fs.fsync = () => { process.kill(process.pid, '${signal}'); setTimeout(() => {}, 60000); }`;
    expect([runPatched(patch, ...JOB, '--overwrite').signal, contents()]).toEqual([signal, OLD]);
  });
});

test("an output's name may be as long as the file system allows", async () => {
  const stem = 'n'.repeat(255 - '.labels.npy'.length);
  await save(`${stem}.png`);
  const job = [`${stem}.png`, '--out', 'out', '--write', 'npy'];
  expect(run(...job, '--write', 'overlay')).toMatchObject(failure(/overlay.png: name too long/));
  expect(outputNames()).toEqual([]);
  expect([run(...job).status, outputNames()]).toEqual([0, [`${stem}.labels.npy`]]);
});

describe('the report', () => {
  beforeEach(() => Promise.all([...'bcdefg'].map((name) => save(`${name}.png`))));

  test.each(['>&3', '--json >&3 2>&3'])('may go to a closed pipe: %s', (redirection) => {
    // The command starts once a write to the pipe has failed.
    const script = `set -o pipefail; { (while echo; do :; done) 2>/dev/null; slic . --out out 3>&1 ${redirection}; } | true`;
    expect(runInShell(script)).toMatchObject({ status: 0, stderr: '' });
    expect(outputNames()).toHaveLength(7);
  });

  test.runIf(existsSync('/dev/full'))('fails the run on a full device, once the files are written', () => {
    expect(runInShell('slic . --out out --json >/dev/full')).toMatchObject(
      failure(/^error: Cannot write the report: ENOSPC.*\n$/),
    );
    expect(outputNames()).toHaveLength(7);
  });

  test('fails the run when only a part of its last line fits', () => {
    writeFileSync(inFolder('report'), ' '.repeat(64 * 1024 - 10));
    expect(runInShell('ulimit -f 64; slic a.png --out out --json >>report')).toMatchObject(
      failure(/Cannot write the report/),
    );
  });
});

import { fstatSync, writeFileSync } from 'node:fs';
import { messageOf } from '../base/errors.js';
import type { Report } from './batch.js';

/** The reader has left, as `head` does. The files are still wanted. */
const READER_GONE = ['EPIPE', 'ECONNRESET'];

/** Prints lines until one fails. That sets the exit code, unless the reader has merely left. */
function lineWriter(stream: NodeJS.WriteStream & { fd: number }): (line: string) => void {
  let failed = false;
  function fail(error: NodeJS.ErrnoException): void {
    if (failed) return;
    failed = true;
    if (!READER_GONE.includes(error.code ?? '')) printError(`Cannot write the report: ${messageOf(error)}`);
  }
  stream.on('error', fail);
  // Node's own stream for a file overlooks a short write.
  const isFile = fstatSync(stream.fd).isFile();
  return (line) => {
    if (failed) return;
    try {
      if (isFile) writeFileSync(stream.fd, `${line}\n`);
      else stream.write(`${line}\n`);
    } catch (error) {
      fail(error as Error);
    }
  };
}

const toStdout = lineWriter(process.stdout);
const toStderr = lineWriter(process.stderr);

/** A file name may hold line breaks or terminal escapes. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Also makes the exit code 1. */
export function printError(message: string): void {
  process.exitCode = 1;
  toStderr(printable(`error: ${message}`));
}

export function printNote(message: string): void {
  toStderr(printable(`note: ${message}`));
}

function summary(report: Exclude<Report, { error: string }>): string {
  if ('skipped' in report) return `skipped, already has ${report.outputs.join(', ')}`;
  const { width, height, depth, count, backend, milliseconds, outputs, kept } = report;
  const names = outputs.map((output) => (kept?.includes(output) ? `${output} (kept)` : output));
  const found = depth ? `x${depth}, ${count} supervoxels` : `, ${count} superpixels`;
  return `${width}x${height}${found}, ${backend}, ${milliseconds} ms -> ${names.join(', ')}`;
}

export function printReport(report: Report, json: boolean): void {
  if (json) toStdout(JSON.stringify(report));
  if ('error' in report) printError(`${report.file}: ${report.error}`);
  else if (!json) toStdout(printable(`${report.file}: ${summary(report)}`));
}

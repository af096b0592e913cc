// A worker thread's program. The build makes it a string, so that it needs no file and no bundler setting.

import { BorderTable } from '../graph/border-table.js';
import { fillTables } from '../plan/color-tables.js';
import type { Stage } from '../plan/passes.js';
import { type Arrays, arraysOf, type Buffers } from './arrays.js';
import { bandsOf, runBand } from './bands.js';
import { RARE_STEPS } from './rare-steps.js';
import {
  type Assignment,
  CALLER_WAITS,
  CANCELLED,
  HEARTBEAT,
  LAST_TAKEN,
  PASS_INDEX,
  STEP_INDEX,
  TICKET,
  TICKET_UNIT,
  takeBand,
  UNFINISHED,
} from './signals.js';
import { STEPS, type Step } from './steps.js';
import { volumeSteps } from './volume-steps.js';

/** The platform's preamble defines it. */
declare const port: { onmessage(event: { data: Assignment }): void; postMessage(message: 0): void };

/** Looks for the next step this many times, for about 0.1 ms, before it sleeps. */
const SPINS = 20_000;

const steps = { ...STEPS, ...RARE_STEPS } as Record<Stage, Step[]>;
const borderTable = new BorderTable();
let buffers: Buffers = [];

function doBand(arrays: Arrays, { signals, passes }: Assignment): void {
  const pass = passes[signals[PASS_INDEX]];
  const own = steps[pass.stage];
  const step = (arrays.constants.depth > 1 ? volumeSteps(pass.stage, own) : own)[signals[STEP_INDEX]];
  arrays.bands = bandsOf(pass, arrays.constants, arrays.threads.length);
  const band = arrays.bands[Atomics.sub(signals, LAST_TAKEN, 1) - 1];
  for (const _ of 'rows' in step ? runBand(step.rows, arrays, pass, band) : []) {
    Atomics.add(signals, HEARTBEAT, 1);
    if (Atomics.load(signals, CANCELLED)) break;
  }
  if (Atomics.sub(signals, UNFINISHED, 1) === 1 && Atomics.load(signals, CALLER_WAITS)) port.postMessage(0);
}

/** Works until there is a newer assignment to receive. */
function serve(assignment: Assignment): void {
  const { signals, thread, number, constants } = assignment;
  buffers = assignment.buffers ?? buffers;
  const arrays = arraysOf(buffers, constants, borderTable)[thread];
  const idle = number * TICKET_UNIT;
  for (;;) {
    while (takeBand(signals, number)) doBand(arrays, assignment);
    for (let spin = 0; spin < SPINS && Atomics.load(signals, TICKET) === idle; ) spin++;
    Atomics.wait(signals, TICKET, idle);
    if (Math.floor(Atomics.load(signals, TICKET) / TICKET_UNIT) !== number) return;
  }
}

fillTables();
port.onmessage = ({ data }) => serve(data);

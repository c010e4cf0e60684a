// Plays the replications of a plan, and gathers their figures.
import type { WithCore } from '../cores.js';
import { EngineError } from '../errors.js';
import type { Variables } from '../public.js';
import { crowdingNote } from './crowding.js';
import { EventLog } from './figures/log.js';
import { Tally } from './figures/tally.js';
import { TimelineRecorder } from './figures/timeline.js';
import { Workload } from './figures/workload.js';
import { notesOn } from './notes.js';
import { Pace } from './pace.js';
import type { Plan } from './plan.js';
import type { Prepared } from './prepare.js';
import { hashOf, Random, subSeed } from './random.js';
import { Simulators } from './simulators.js';
import type { Note, Simulation } from './types.js';
import { Usage } from './world/environment.js';
import { Run, type Outcome } from './world/run.js';
import { Schedule } from './world/schedule.js';
import { Staff } from './world/staff.js';
import { Streams } from './world/streams.js';
import { World, type Surroundings } from './world/world.js';

/** What the worlds of one replication share. */
interface Replication extends Surroundings {
  seed: number;
}

export class Experiment {
  readonly #simulators: Simulators;
  readonly #prepared: Prepared;
  readonly #plan: Plan;
  readonly #pace: Pace;
  readonly #tally: Tally;
  readonly #usage = new Usage();
  readonly #workload?: Workload;
  readonly #timeline?: TimelineRecorder;
  /** Without pools and arrivals, all runs draw from this one stream. */
  readonly #shared?: Random;
  /** Says that the arrivals were stopped. No replication follows then. */
  #crowding?: Note;
  /** The number of the first run after the warm-up. */
  #firstCounted: number;
  #started = 0;

  constructor(withCore: WithCore, prepared: Prepared) {
    const { plan, options } = prepared;
    const { runs, replications, seed, now } = plan.settings;
    this.#simulators = new Simulators(withCore, prepared);
    this.#prepared = prepared;
    this.#plan = plan;
    this.#firstCounted = plan.settings.warmUp;
    this.#pace = new Pace(runs * replications, options);
    this.#tally = new Tally(plan);
    if (plan.hasQueues) this.#workload = new Workload(plan);
    else this.#shared = new Random(seed);
    if (plan.arrivals && plan.pools.length > 0) this.#timeline = new TimelineRecorder(plan.pools, now);
  }

  async play(): Promise<Simulation> {
    for (let number = 0; number < this.#plan.settings.replications; number++) {
      await this.#replicate(number);
      if (this.#pace.isAborted || this.#crowding) break;
    }
    this.#pace.report();
    return this.#result();
  }

  async #replicate(number: number): Promise<void> {
    const plan = this.#plan;
    const { log: logOptions } = this.#prepared.options;
    const log = number === 0 && logOptions ? new EventLog(logOptions) : undefined;
    const schedule = new Schedule();
    const staff = new Staff(plan.pools, schedule, number === 0 ? this.#timeline : undefined);
    let isClean = true;
    const onEnd = (run: Run, outcome: Outcome, now: number): void => {
      this.#pace.done++;
      isClean = !run.isCutOff;
      if (run.number < this.#firstCounted) return;
      this.#tally.add(run, outcome, now - run.startedAt);
      this.#workload?.add(run);
      log?.add(run, outcome, now);
    };
    const seed = subSeed(plan.settings.seed, number);
    const replication = { plan, schedule, staff, usage: this.#usage, keepsActivations: !!log, onEnd, seed };

    if (plan.arrivals) await this.#playArrivals(replication, plan.arrivals);
    else await this.#playApart(replication, () => isClean);
    this.#tally.endReplication();
    this.#workload?.endReplication(staff.pools);
    log?.close();
  }

  /** Each run has the engine and the pools to itself, and begins at the same time. */
  async #playApart(replication: Replication, endedCleanly: () => boolean): Promise<void> {
    const { schedule, staff } = replication;
    const { runs, now } = this.#plan.settings;
    let world = await this.#open(replication, 0);
    for (let number = 0; number < runs && !this.#pace.isAborted; number++) {
      // A message that one run has left in the inbox must not reach the next.
      if (!endedCleanly() || !world.simulator.isEmpty) world = await this.#open(replication, number);
      const { simulator } = world;
      simulator.time = now;
      schedule.clear();
      for (const pool of staff.pools) pool.resetTime(now);
      this.#start(world, replication, number);
      const goal = this.#pace.done + 1;
      // Most runs end within the slice, and an `await` would cost as much as one of them.
      if (!this.#pace.playSlice(world, goal)) await this.#pace.play(world, goal);
      for (const pool of staff.pools) pool.advance(simulator.time);
    }
  }

  async #playArrivals(replication: Replication, { every, hours }: NonNullable<Plan['arrivals']>): Promise<void> {
    const { schedule, staff } = replication;
    const { runs, now } = this.#plan.settings;
    const world = await this.#open(replication, 0);
    const random = new Random(subSeed(replication.seed, hashOf('arrivals')) + 1);
    for (const pool of staff.pools) pool.resetTime(now);

    let number = 0;
    /** The time of the next arrival, on a clock that runs only within the hours of the arrivals. */
    let worked = hours.workedAt(now);
    const arrive = (): void => {
      this.#start(world, replication, number++);
      if (number < runs && world.isCrowded) this.#stopArrivals(number);
      if (number < runs && !this.#crowding) {
        worked += every.draw(random);
        schedule.add(arrive, hours.startAt(worked), 0);
      } else {
        // A pool is observed at least until the last case has come.
        for (const pool of staff.pools) pool.advance(world.simulator.time);
      }
    };
    schedule.add(arrive, hours.startAt(worked), 0);

    const goal = this.#pace.done + runs;
    await this.#pace.play(world, goal);
    if (this.#pace.done < goal && !this.#pace.isAborted && !this.#crowding) {
      const message = 'the last cases would arrive after the latest time that a date can have';
      throw new EngineError('LIMIT_EXCEEDED', message, { details: { limit: 'time' } });
    }
  }

  /** If the warm-up is not over, it ends here, or else no case would count. */
  #stopArrivals(arrived: number): void {
    const isInWarmUp = arrived <= this.#firstCounted;
    if (isInWarmUp) this.#firstCounted = 0;
    this.#crowding = crowdingNote(arrived, this.#plan.settings.runs, isInWarmUp);
  }

  /** Gives a world with a new engine, which replaces the last. */
  async #open(replication: Replication, firstRun: number): Promise<World> {
    const seed = this.#shared ? this.#shared.next() * 2 ** 32 : subSeed(replication.seed, firstRun) >>> 0;
    return new World(await this.#simulators.next(seed, replication.keepsActivations), replication);
  }

  #start(world: World, { staff, seed }: Replication, number: number): void {
    const { warmUp, maxSteps } = this.#plan.settings;
    const now = world.simulator.time;
    if (number === warmUp) staff.endWarmUp(now);
    const run = new Run(number, now, maxSteps, this.#shared ?? new Streams(subSeed(seed, number)));
    this.#started++;
    world.start(run, this.#variablesOf(run));
  }

  #variablesOf(run: Run): Variables | undefined {
    const ofFile = this.#plan.settings.variables;
    const { variables } = this.#prepared.options;
    if (!variables) return ofFile;
    const random = run.randomOfRun();
    const given = variables(() => random.next(), run.number);
    this.#pace.noteCallback();
    return ofFile && given ? { ...ofFile, ...given } : (given ?? ofFile);
  }

  #notesOnStop(): Note[] {
    const notes = this.#crowding ? [this.#crowding] : [];
    const underWay = this.#started - this.#pace.done;
    if (underWay === 0 || !this.#plan.arrivals) return notes;
    const message = `The cases that were under way at the stop are not counted: ${underWay}. Slow cases are more often among them, so times and loads may be too low.`;
    return [...notes, { code: 'CAVEAT', message, setting: 'runs' }];
  }

  #result(): Simulation {
    const tally = this.#tally;
    const { notes: ofPools = [], ...workload } = this.#workload?.result() ?? {};
    const experience = { usage: this.#usage, visitsOf: tally.visitsOf.bind(tally) };
    const notes = [
      ...this.#notesOnStop(),
      ...ofPools,
      ...this.#prepared.problems.notes,
      ...notesOn(this.#plan, experience),
    ];
    return {
      seed: this.#plan.settings.seed,
      aborted: !this.#pace.isComplete,
      ...tally.result(),
      ...(!('overloaded' in workload) && tally.times()),
      warnings: this.#plan.model.warnings,
      ...(notes.length > 0 && { notes }),
      ...workload,
      ...(this.#timeline && { timeline: this.#timeline.result() }),
    };
  }
}

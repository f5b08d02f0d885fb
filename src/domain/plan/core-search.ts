/**
 * Closes the gap that the relaxation leaves, by dynamic programming over an expanding core (Pisinger, EJOR 83, 1995).
 *
 * Every plan is the relaxation's base plus some changes, and the stages that offer them are admitted one at a time.
 * A state is a set of changes so far, kept while nothing dominates it and its own bound beats the best plan.
 * Over-budget states are kept too, since a later change may pay them back.
 * Costs and values here are relative to the base, which keeps the sums small.
 */
import type { Frontier, Relaxation } from "./relaxation.js";
import { type Change, type Stage, stagesOf } from "./stages.js";

export interface SearchLimits {
  /** Past this many states at once, those farthest from the budget are given up and their bound is remembered. */
  maxStates: number;
  /** The search ends after looking at this many states in all. */
  maxSteps: number;
  checkpoint(): void;
}

export interface SearchResult {
  /** A position on the frontier for each group. */
  choice: Int32Array;
  /** The most by which any plan could beat it: 0 unless a limit was reached. */
  shortfall: number;
}

/** The changes that made a state, newest first. States share their tails, and dead ones are garbage collected. */
interface Trail {
  change: Change;
  earlier: Trail | undefined;
}

/** Undominated states, by rising cost and so by rising value. */
class States {
  size = 0;
  cost = new Float64Array(64);
  value = new Float64Array(64);
  trail: (Trail | undefined)[] = [];

  reset(capacity: number): void {
    this.size = 0;
    if (capacity <= this.cost.length) return;
    this.cost = new Float64Array(capacity * 2);
    this.value = new Float64Array(capacity * 2);
  }

  push(cost: number, value: number, trail: Trail | undefined): void {
    this.cost[this.size] = cost;
    this.value[this.size] = value;
    this.trail[this.size++] = trail;
  }
}

class Search {
  /** Unset while the greedy plan is still the best. */
  bestTrail: Trail | undefined;
  /** The highest bound among the states that a limit made us give up. */
  abandonedBound = -Infinity;
  steps = 0;
  states = new States();
  #merged = new States();
  #spare = new States();

  constructor(
    private readonly price: number,
    private readonly slack: number,
    private readonly tolerance: number,
    public best: number,
  ) {
    this.states.push(0, 0, undefined);
  }

  /** The most that a state could be worth after at least one change in a group that comes after `stage`. */
  #bound(cost: number, value: number, stage: Stage): number {
    const left = this.slack - cost;
    const bySlope = left * (left >= 0 ? stage.bestUpgradeSlope : stage.gentlestDowngradeSlope);
    return value + Math.min(bySlope, this.price * left - stage.leastLoss);
  }

  admit(stage: Stage, { maxStates, maxSteps, checkpoint }: SearchLimits): void {
    let kept = this.states;
    for (const change of stage.changes) {
      const bound = this.price * this.slack - change.loss;
      if (bound <= this.best + this.tolerance) break;
      if (this.steps > maxSteps) {
        this.abandonedBound = Math.max(this.abandonedBound, bound);
        break;
      }
      checkpoint();
      this.#merge(kept, change, stage, this.#spare);
      [this.#merged, this.#spare] = [this.#spare, this.#merged];
      kept = this.#merged;
      // Once the proof is lost, a narrow search through many stages finds better plans than a wide one through few.
      const width = this.abandonedBound > this.best ? maxStates >> 3 : maxStates;
      if (kept.size > width) this.#abandon(kept, maxStates >> 4, stage);
    }
    if (kept !== this.states) [this.states, this.#merged] = [kept, this.states];
    if (this.steps > maxSteps) this.#abandon(this.states, 0, stage);
  }

  /** Merges `kept` with every state from before this stage after `change`, dropping the dominated and the hopeless. */
  #merge(kept: States, change: Change, stage: Stage, into: States): void {
    const before = this.states;
    into.reset(kept.size + before.size);
    this.steps += kept.size + before.size;
    let highest = -Infinity;
    for (let k = 0, b = 0; k < kept.size || b < before.size; ) {
      const keptCost = k < kept.size ? kept.cost[k]! : Infinity;
      const changedCost = b < before.size ? before.cost[b]! + change.cost : Infinity;
      const isChanged =
        changedCost < keptCost || (changedCost === keptCost && before.value[b]! + change.value > kept.value[k]!);
      const cost = isChanged ? changedCost : keptCost;
      const value = isChanged ? before.value[b++]! + change.value : kept.value[k++]!;
      if (value <= highest) continue;
      highest = value;

      if (isChanged && cost <= this.slack && value > this.best + this.tolerance) {
        this.best = value;
        this.bestTrail = { change, earlier: before.trail[b - 1] };
      }
      if (this.#bound(cost, value, stage) > this.best + this.tolerance) {
        into.push(cost, value, isChanged ? { change, earlier: before.trail[b - 1] } : kept.trail[k - 1]);
      }
    }
  }

  /** Keeps only the `width` states nearest the budget. */
  #abandon(states: States, width: number, stage: Stage): void {
    const { size, cost, value, trail } = states;
    let firstOver = 0;
    while (firstOver < size && cost[firstOver]! <= this.slack) firstOver++;
    const from = Math.max(0, Math.min(size - width, firstOver - (width >> 1)));
    states.size = 0;
    for (let i = 0; i < size; i++) {
      if (i >= from && i < from + width) states.push(cost[i]!, value[i]!, trail[i]);
      else this.abandonedBound = Math.max(this.abandonedBound, this.#bound(cost[i]!, value[i]!, stage));
    }
  }
}

export function searchCore(frontier: Frontier, relaxation: Relaxation, limits: SearchLimits): SearchResult {
  const { price, slack, base, greedy } = relaxation;
  let greedyGain = 0;
  let magnitude = price * slack;
  for (let group = 0; group < frontier.groups; group++) {
    greedyGain += frontier.value[greedy[group]!]! - frontier.value[base[group]!]!;
    magnitude += Math.abs(frontier.value[base[group]!]!);
  }
  // Plans closer than rounding error are ties, and the first one found stands.
  const tolerance = magnitude * 1e-13;
  const search = new Search(price, slack, tolerance, greedyGain);
  for (const stage of stagesOf(frontier, relaxation, price * slack - greedyGain - tolerance)) {
    search.admit(stage, limits);
    if (search.states.size === 0) break;
  }

  const choice = search.bestTrail ? base.slice() : greedy;
  for (let trail = search.bestTrail; trail; trail = trail.earlier) {
    for (const position of trail.change.positions) choice[frontier.group[position]!] = position;
  }
  return { choice, shortfall: Math.max(0, search.abandonedBound - search.best) };
}

/** The linear relaxation of the multiple-choice knapsack: an upper bound, the price of money and a first plan. */

export interface KnapsackProblem {
  /** Group g holds the items from `groupStart[g]` up to `groupStart[g + 1]`. At most one of them is chosen. */
  groupStart: ArrayLike<number>;
  /** Whole numbers, none negative. */
  cost: ArrayLike<number>;
  value: ArrayLike<number>;
  budget: number;
  /** Groups from which an item must be chosen. */
  required?: ReadonlySet<number> | undefined;
}

export const NOTHING = -1;

/** Each group's undominated choices, doing nothing included, by rising cost and so by rising value. */
export interface Frontier {
  groups: number;
  start: Int32Array;
  item: Int32Array;
  cost: Float64Array;
  value: Float64Array;
}

export interface Relaxation {
  /** The value of one more unit of budget: the slope of the first step that did not fit, or 0 if all did. */
  price: number;
  /** For each group, the choice that maximises value less price times cost, as a position on the frontier. */
  base: Int32Array;
  /** The budget that `base` leaves. The bound is its value plus `price * slack`. */
  slack: number;
  /** `base`, and then every later step that still fits. */
  greedy: Int32Array;
}

export function frontierOf({ groupStart, cost, value, budget, required }: KnapsackProblem): Frontier {
  const groups = groupStart.length - 1;
  const room = cost.length + groups;
  const frontier = {
    groups,
    start: new Int32Array(groups + 1),
    item: new Int32Array(room),
    cost: new Float64Array(room),
    value: new Float64Array(room),
  };
  const costOf = (item: number): number => (item === NOTHING ? 0 : cost[item]!);
  const worthOf = (item: number): number => (item === NOTHING ? 0 : value[item]!);
  const cheapestFirst = (a: number, b: number): number => costOf(a) - costOf(b) || worthOf(b) - worthOf(a);
  let size = 0;
  for (let group = 0; group < groups; group++) {
    const items = required?.has(group) ? [] : [NOTHING];
    for (let item = groupStart[group]!; item < groupStart[group + 1]!; item++) {
      if (cost[item]! <= budget) items.push(item);
    }
    let best = -Infinity;
    for (const item of items.sort(cheapestFirst)) {
      if (worthOf(item) <= best) continue;
      best = worthOf(item);
      frontier.item[size] = item;
      frontier.cost[size] = costOf(item);
      frontier.value[size++] = best;
    }
    frontier.start[group + 1] = size;
  }
  return frontier;
}

/** Walks the steps of each group's upper convex hull, best value for money first. Undefined if no plan fits. */
export function relax({ groups, start, cost, value }: Frontier, budget: number): Relaxation | undefined {
  // A step is named by the position that it arrives at.
  const slope = new Float64Array(start[groups]!);
  const origin = new Int32Array(slope.length);
  const groupOf = new Int32Array(slope.length);
  const steps: number[] = [];
  const choice = start.slice(0, groups);
  let left = budget;
  for (let group = 0; group < groups; group++) {
    const first = start[group]!;
    const end = start[group + 1]!;
    if (first === end) return undefined;
    left -= cost[first]!;
    slope[first] = Infinity;
    for (let to = first + 1; to < end; to++) {
      let from = to - 1;
      while ((value[to]! - value[from]!) / (cost[to]! - cost[from]!) > slope[from]!) {
        steps.pop();
        from = origin[from]!;
      }
      slope[to] = (value[to]! - value[from]!) / (cost[to]! - cost[from]!);
      origin[to] = from;
      groupOf[to] = group;
      steps.push(to);
    }
  }
  if (left < 0) return undefined;

  let atBreak: Omit<Relaxation, "greedy"> | undefined;
  for (const to of steps.sort((a, b) => slope[b]! - slope[a]! || a - b)) {
    const from = origin[to]!;
    if (choice[groupOf[to]!] !== from) continue;
    const extra = cost[to]! - cost[from]!;
    if (extra <= left) {
      left -= extra;
      choice[groupOf[to]!] = to;
    } else atBreak ??= { price: slope[to]!, base: choice.slice(), slack: left };
  }
  return { ...(atBreak ?? { price: 0, base: choice, slack: left }), greedy: choice };
}

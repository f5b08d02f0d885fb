/** What a sample was drawn from. The published limits and zones hold only for mineral oil in a main tank. */

export type Fluid = "mineral" | "ester" | "silicone" | "other";
export type Compartment = "main_tank" | "tap_changer" | "breaker" | "bushing" | "other";

export interface Equipment {
  /** Mineral oil when absent. */
  fluid?: Fluid;
  /** The main tank when absent. */
  compartment?: Compartment;
  ageYears?: number;
}

const FLUIDS: [Fluid, RegExp][] = [
  ["ester", /ester|\b(fr ?3|midel|envirotemp|biotemp|vegetable|veg|soy|natural)\b/],
  ["silicone", /\b(sil|silicon|silicone|pdms)\b/],
  ["other", /\b(non|not) ?mineral\b/],
  ["mineral", /^(oil|mo|min|min oil|(transformer|insulating) oil)$|\b(mineral|naphthenic|paraffinic)\b/],
];

const COMPARTMENTS: [Compartment, RegExp][] = [
  ["tap_changer", /\b(o?ltc|ultc|tc|tap ?changer|div|diverter|divertor|sel|selector)\b/],
  ["breaker", /\b(ocb|cb|bkr|breaker|recloser)\b/],
  ["bushing", /\b(bsh|bush|bushing)\b/],
  ["other", /\b(ct|[cp]?vt|pt|cable|regulator|(current|voltage|potential|instrument) transformer)\b/],
  ["main_tank", /\b(main|xfmr|xfr|trn|tx|(auto)?transformer|reactor)\b|^(tank|bottom|top)$/],
];

function words(text: string | undefined): string {
  return (text ?? "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ")
    .trim();
}

/** Undefined for a blank. A name that we don't know is `other`, so that it is never taken for mineral oil. */
export function readFluid(text: string | undefined): Fluid | undefined {
  const name = words(text);
  return name ? (FLUIDS.find(([, pattern]) => pattern.test(name))?.[0] ?? "other") : undefined;
}

/** From the apparatus type and the tank, in either order: the "MAIN" tank of an "LTC" is a tap changer. */
export function readCompartment(...texts: (string | undefined)[]): Compartment | undefined {
  const found = texts
    .map(words)
    .filter(Boolean)
    .map((name) => COMPARTMENTS.find(([, pattern]) => pattern.test(name))?.[0] ?? "other");
  return COMPARTMENTS.find(([compartment]) => found.includes(compartment))?.[0];
}

/** What the equipment is, in words, when the mineral-oil main-tank limits do not apply to it. */
export function outsideLimits({ fluid = "mineral", compartment = "main_tank" }: Equipment): string | undefined {
  if (compartment === "other") return "this kind of compartment";
  if (compartment !== "main_tank") return `a ${compartment.replace("_", " ")}`;
  if (fluid === "other") return "this fluid";
  return fluid === "mineral" ? undefined : `${fluid} fluid`;
}

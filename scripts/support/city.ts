/** A synthetic water network of any size, exported as a city's GIS would: wide, untidy, and in no order. */
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Random } from "./random.js";

const MAIN_HEADERS =
  "OBJECTID,MAINID,STATUS,PRESSURE_ZONE,ROADSEGMENTID,STREET,MAP_LABEL,CATEGORY,PIPE_SIZE,MATERIAL,LINED,LINED_DATE,LINED_MATERIAL," +
  "INSTALLATION_DATE,ACQUISITION,CONSULTANT,OWNERSHIP,BRIDGE_MAIN,CRITICALITY,CLEANING_AREA,CLEANING_SUBAREA,UNDERSIZED," +
  "SHALLOW_MAIN,CONDITION_SCORE,OVERSIZED,CLEANED,GlobalID,Shape__Length";
const CHECKLIST = Array.from({ length: 28 }, (_, step) => `CHECK_${step + 1}`);
const BREAK_HEADERS =
  "X,Y,OBJECTID,INCIDENTID,INCIDENT_DATE,BREAK_TYPE,ROAD_CLOSED,HOURS_IMPACTED,STATUS,STATUS_DATE,WORKORDER,BREAK_NATURE," +
  `APPARENT_CAUSE,VALVES_CLOSED,${CHECKLIST},ROADSEGMENTID,CIVIC_NUMBER,STREET,ASSETID,ASSET_DEPTH,ASSET_SIZE,` +
  "ASSET_YEAR_INSTALLED,ASSET_MATERIAL,ASSET_EXISTS,GLOBALID";

const [RECORDS_FROM, RECORDS_TO] = [1997, 2024];
const SIZES = [100, 150, 150, 150, 150, 200, 200, 200, 250, 300, 300, 450, 600];
/** The years in which each was laid, and its breaks a km-year. */
const MATERIALS = [
  { name: "CI", from: 1890, to: 1970, rate: 0.28 },
  { name: "DI", from: 1962, to: 1995, rate: 0.09 },
  { name: "DI", from: 1968, to: 2005, rate: 0.07 },
  { name: "PVC", from: 1985, to: 2023, rate: 0.008 },
  { name: "PVC", from: 1995, to: 2023, rate: 0.008 },
  { name: "PVC", from: 2005, to: 2023, rate: 0.008 },
  { name: "AC", from: 1945, to: 1975, rate: 0.12 },
  { name: "CPP", from: 1955, to: 2010, rate: 0.02 },
];
const SYLLABLES = "ASH BEL CAR DUN ELM FAIR GLEN HIGH KING LAKE MILL NOR OAK PARK RED STONE THORN VALE WEST WOOD".split(
  " ",
);
const STREET_KINDS = ["ST", "AVE", "RD", "DR", "CRES"];
const SEGMENTS_A_STREET = 6;

function streetOf(segment: number): string {
  const street = Math.floor(segment / SEGMENTS_A_STREET);
  const name = [1, 20, 400].map((place) => SYLLABLES[Math.floor(street / place) % SYLLABLES.length]).join("");
  return `${name} ${STREET_KINDS[Math.floor(street / 8000) % STREET_KINDS.length]}`;
}

function stamp(year: number): string {
  const iso = new Date(Date.UTC(Math.floor(year), 0, 1 + Math.floor((year % 1) * 365))).toISOString();
  return `${iso.slice(0, 10).replaceAll("-", "/")} 00:00:00+00`;
}

class CsvWriter {
  rows = 0;
  readonly #file: number;
  #lines: string[];

  constructor(path: string, headers: string) {
    this.#file = openSync(path, "w");
    this.#lines = [`\ufeff${headers}`];
  }

  add(cells: readonly (string | number)[]): void {
    this.#lines.push(cells.join(","));
    if (++this.rows % 10_000 === 0) this.#flush();
  }

  #flush(): void {
    writeSync(this.#file, this.#lines.map((line) => `${line}\r\n`).join(""));
    this.#lines = [];
  }

  close(): void {
    this.#flush();
    closeSync(this.#file);
  }
}

export interface City {
  files: string[];
  pipes: number;
  breaks: number;
  /** The id of the nth pipe. */
  idOf(pipe: number): string;
}

/** There is about one break for every six pipes, and a quarter of them are not of any main now in the ground. */
export function writeCity(folder: string, pipes: number): City {
  const random = new Random(pipes);
  const files = ["Water_Mains.csv", "Water_Main_Breaks.csv"].map((name) => join(folder, name));
  const [mains, breaks] = [new CsvWriter(files[0]!, MAIN_HEADERS), new CsvWriter(files[1]!, BREAK_HEADERS)];
  const hex = (digits: number): string =>
    random
      .whole(0, 16 ** digits - 1)
      .toString(16)
      .padStart(digits, "0");
  const guid = (): string => `${hex(8)}-${hex(4)}-${hex(4)}-${hex(4)}-${hex(6)}${hex(6)}`;
  const flag = (share: number): string => (random.next() < share ? "Y" : "N");
  // Multiplying by a number modulo a prime shuffles the ids without repeating one.
  const idOf = (pipe: number): string => String(10_000 + ((pipe * 2_654_435) % 9_999_991));

  for (let pipe = 0; pipe < pipes; pipe++) {
    const segment = 1 + random.whole(0, pipes / 4);
    const [material, size] = [random.pick(MATERIALS), random.pick(SIZES)];
    const laid = random.between(material.from, material.to);
    const metres = random.next() < 0.2 ? random.between(0.3, 5) : 3 + 68 * random.exponential();
    const isLined = material.name === "CI" && random.next() < 0.04;
    mains.add([
      ...[pipe + 1, idOf(pipe), random.next() < 0.01 ? "ABANDONED" : "ACTIVE", `ZONE ${1 + (segment % 40)}`, segment],
      ...[streetOf(segment), `${metres.toFixed(1)}m ${size}mm  ${material.name}`, "TREATED", size, material.name],
      ...(isLined ? ["YES", stamp(random.between(1990, 2020)), "CEMENT"] : ["NO", "", "NONE"]),
      random.next() < 0.005 ? "" : stamp(laid < 1990 ? Math.floor(laid) : laid),
      ...[random.pick(["DONATED", "PURCHASED"]), "", random.pick(["CITY", "CITY", "REGION"]), flag(0.002)],
      ...[random.whole(0, 10), segment % 60, segment % 9, flag(0.05), flag(0.02), random.between(1, 10).toFixed(1)],
      ...[flag(0.01), flag(0.3), guid(), metres.toPrecision(15)],
    ]);

    // Smaller mains break more, and each has a frailty of its own.
    const rate = (material.rate * random.exponential() * metres * 290) / (1000 * size);
    for (
      let when = RECORDS_FROM + random.exponential() / rate;
      when < RECORDS_TO;
      when += random.exponential() / rate
    ) {
      const isOfTheMain = random.next() < 0.8;
      breaks.add([
        ...[random.between(-81, -80).toPrecision(15), random.between(43, 44).toPrecision(15), breaks.rows + 1],
        ...[
          breaks.rows + 1001,
          stamp(when),
          random.next() < 0.02 ? "SERVICE" : "MAIN",
          "Partially Closed",
          "8-12 hours",
        ],
        ...[random.next() < 0.01 ? "CANCELLED" : "REPAIR COMPLETED", stamp(when + 0.01), random.whole(1e5, 1e6)],
        ...[random.pick(["CIRCUMFERENTIAL", "CORROSION", "UNKNOWN"]), random.pick(["AGE", "FROST", "OTHER"])],
        random.next() < 0.2 ? `"6"" ${random.whole(1e4, 1e5)}, ${random.whole(1e4, 1e5)}"` : "",
        ...CHECKLIST.map((_, step) => (step % 2 === 0 ? flag(0.7) : "")),
        ...[segment, random.whole(1, 999), streetOf(segment), isOfTheMain ? idOf(pipe) : 20_000_000 + breaks.rows],
        ...[random.between(1, 3).toFixed(1), size, Math.floor(laid), material.name, isOfTheMain ? "Y" : "N", guid()],
      ]);
    }
  }
  mains.close();
  breaks.close();
  return { files, pipes, breaks: breaks.rows, idOf };
}

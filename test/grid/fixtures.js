export { byId, workspaceOf } from "../capital/fixtures.js";

export const GAS_HEADER = "h2,ch4,c2h6,c2h4,c2h2";
export const QUIET = "10,5,4,3,0";
/** An inspected thermal fault above 700 °C, from Cheim, Duval and Haider (2020). */
export const HOT = "555,1050,489,3520,29";
export const ARCING = "900,140,30,210,1400";

export const hourOf = (hour) => new Date(Date.UTC(2019, 5, 1, hour)).toISOString().slice(0, 19);

/** A readings file for asset T1, from each sensor's hourly values. */
export function hourly(sensors) {
  const rows = Object.entries(sensors).flatMap(([sensor, values]) =>
    values.map((value, hour) => `${hourOf(hour)},T1,${sensor},${value}`),
  );
  return { "readings.csv": ["timestamp,asset_id,sensor_id,value", ...rows] };
}

export async function sourceOf(call, file) {
  return (await call("describe_workspace")).sources.find((source) => source.file === file);
}

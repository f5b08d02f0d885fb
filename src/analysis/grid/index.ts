/** What the iot, fmsr and tsfm tools call. They load this on first use. */
export { openInventory } from "../inventory.js";
export { assessTransformer } from "./assessment.js";
export { getMetadata, listUnits } from "./assets.js";
export { listModes, searchModes } from "./failure-modes.js";
export { findStretch } from "./readings.js";
export { getSampleRecord } from "./samples.js";
export { getReadings, listSensors } from "./sensors.js";
export { analyzeTrend } from "./trend.js";
export { triageFleet } from "./triage.js";

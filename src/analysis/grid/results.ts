/** The records that the grid tools return. These are contracts: add to them, but change nothing. */
import { choice, flag, type InferShape, integer, list, nullable, number, record, text } from "../../registry/schema.js";

const maybeNumber = nullable(number());
const maybeText = nullable(text());

export const unitShape = {
  asset_id: text(),
  transformer_id: text("The same as asset_id."),
  name: text(),
  location: text(),
};
export type UnitLabel = InferShape<typeof unitShape>;

export const unitRowShape = {
  ...unitShape,
  type: text(),
  health_status: nullable(integer("0 healthy, 1 degraded, 2 critical.")),
  health_status_from: nullable(choice(["file", "gas"], "gas is the IEEE status less 1.")),
  rul_days: nullable(number("As the register has it; get_rul brings it up to date.")),
  in_service: flag(),
};

export const sensorShape = {
  sensor_id: text(),
  unit: maybeText,
  num_readings: integer(),
  first_timestamp: text(),
  last_timestamp: text(),
  last_value: number(),
};

export const readingShape = { timestamp: text(), value: number(), unit: maybeText };

export const seriesShape = { ...unitShape, sensor_id: text(), unit: maybeText };

export const readingSummaryShape = {
  start_time: text(),
  end_time: text(),
  mean_value: number(),
  min_value: number(),
  min_timestamp: text(),
  max_value: number(),
  max_timestamp: text(),
};

export const trendShape = {
  ...seriesShape,
  num_readings: integer(),
  ...readingSummaryShape,
  direction: choice(["increasing", "decreasing", "stable"], "stable means no trend at the 5% level."),
  significant: flag(),
  slope_per_day: number("By least squares."),
  r_squared: number(),
  sen_slope_per_day: number("The median slope, which outliers don't sway."),
  sen_slope_lower: number("Its 95% interval."),
  sen_slope_upper: number(),
  change_over_period: number("Sen's slope times the period."),
  mann_kendall: record({
    points: integer(),
    s: integer(),
    variance: number(),
    tau: number(),
    z: number(),
    p_value: number(),
    serial_correlation: number(),
    adjusted_p_value: number("Allowing for serial correlation; this decides direction."),
  }),
  method: text(),
};

export const anomalyEventShape = {
  start: text("The reading that raised the alarm."),
  end: text(),
  kind: choice(["spike", "level_shift"]),
  peak_z_score: number(),
  reason: text(),
};

export const anomaliesShape = {
  ...seriesShape,
  method: text(),
  window_size: integer(),
  z_threshold: number(),
  corrected_for: list(text(), "Sensors whose effect was taken out first."),
  total_readings: integer(),
  anomaly_count: integer("Readings that raised an alarm."),
  anomaly_rate_pct: number(),
  anomalies: list(
    record({ timestamp: text(), value: number(), z_score: number() }),
    "The first 50; events covers them all.",
  ),
};

export const failureModeShape = {
  failure_mode_id: text(),
  name: text(),
  severity: maybeText,
  iec_code: maybeText,
  key_gases: text(),
  description: maybeText,
  symptoms: maybeText,
  recommended_action: maybeText,
  source: text("The file that it is from, or assetwright."),
};

export const sensorEvidenceShape = {
  measures: text(),
  sensor_id: text(),
  unit: maybeText,
  last_timestamp: text(),
  last_value: number(),
  mean_value: number(),
  direction: maybeText,
  sen_slope_per_day: maybeNumber,
  anomaly_events: nullable(integer()),
};

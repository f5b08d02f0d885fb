import {
  anomaliesShape,
  anomalyEventShape,
  lifeForecastShape,
  lifeShape,
  trendShape,
} from "../analysis/grid/results.js";
import { integer, number, optional, record, withDefault } from "../registry/schema.js";
import { defineTool, paged, type Tool } from "../registry/tool.js";
import { assetId, grid, stretch, whatIf } from "./shared.js";

const analyses = { toolset: "tsfm", scope: "risk:analyze", effect: "read" } as const;

const getRul = defineTool({
  ...analyses,
  name: "get_rul",
  title: "Get remaining life",
  description:
    "An asset's remaining useful life in days, with a range. source says whether it is the user's stored label or our estimate.",
  input: { asset_id: assetId, assumptions: whatIf },
  output: lifeShape,
  async run(args, context) {
    const { getLife, openPortfolio } = await grid();
    return getLife(await openPortfolio(context, args.assumptions), args.asset_id);
  },
});

const forecastRul = defineTool({
  ...analyses,
  name: "forecast_rul",
  title: "Project remaining life",
  description: "Remaining life some days ahead, and the chance of failing before then.",
  input: {
    asset_id: assetId,
    horizon_days: withDefault(integer(undefined, { minimum: 0, maximum: 365 }), 30),
    assumptions: whatIf,
  },
  output: lifeForecastShape,
  async run(args, context) {
    const { forecastLife, openPortfolio } = await grid();
    return forecastLife(await openPortfolio(context, args.assumptions), args.asset_id, args.horizon_days);
  },
});

const detectAnomalies = defineTool({
  ...analyses,
  name: "detect_anomalies",
  title: "Find anomalies",
  description:
    "Find spikes and lasting shifts in a sensor's readings, each judged only by earlier ones. Temperatures are first corrected for load and weather.",
  input: {
    ...stretch,
    window_size: optional(
      integer("Readings; 24 is usual. This or z_threshold picks a plain z-score instead.", {
        minimum: 2,
        maximum: 1_000_000,
      }),
    ),
    z_threshold: optional(number("3 is usual.", { exclusiveMinimum: 0 })),
  },
  output: { ...anomaliesShape, events: paged(record(anomalyEventShape)) },
  async run(args, context) {
    const { detectAnomalies, findStretch, openInventory } = await grid();
    const inventory = await openInventory(context);
    return detectAnomalies(inventory, findStretch(inventory, args), args, context.checkpoint);
  },
});

const trendAnalysis = defineTool({
  ...analyses,
  name: "trend_analysis",
  title: "Test for a trend",
  description:
    "Whether a sensor is rising or falling, how fast and how surely: the Mann-Kendall test, and Sen's slope with its interval.",
  input: stretch,
  output: trendShape,
  async run(args, context) {
    const { analyzeTrend, findStretch, openInventory } = await grid();
    return analyzeTrend(findStretch(await openInventory(context), args));
  },
});

export const tsfmTools: readonly Tool[] = [getRul, forecastRul, detectAnomalies, trendAnalysis];

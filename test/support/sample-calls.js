/** One working call for every tool, in order, on `mainsWorkspace`. A function gets the earlier results by tool. */
export const SAMPLE_CALLS = {
  describe_workspace: {},
  map_source: { file: "assets.csv", kind: "assets" },
  set_assumptions: { discount_rate: 0.04 },
  capital_get_assets: {},
  capital_get_asset: { asset_id: "M1" },
  capital_analyze_risk: {},
  capital_optimize_investments: { budget: 2_000_000 },
  capital_session_info: {},
  summarize: { group_by: ["material"] },
  list_saved: {},
  get_saved: (results) => ({ id: results.capital_optimize_investments.plan_id }),
  write_report: {},
};

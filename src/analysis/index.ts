/** What the tools call. They load this on first use, so that listing them loads no mathematics. */
export { describeAsset, listAssets } from "./assets.js";
export { openInventory } from "./inventory.js";
export { optimizeInvestments } from "./plan.js";
export { openPortfolio } from "./portfolio.js";
export { analyzeRisk } from "./risks.js";
export { listSaved, newestPlanId, savedPlan } from "./saved.js";
export { summarize } from "./summary.js";

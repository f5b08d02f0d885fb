import type { Inventory } from "../inventory.js";
import type { UnitLabel } from "./results.js";

export function unitLabel(inventory: Inventory, index: number): UnitLabel {
  const { asset_id, name, location } = inventory.label(index);
  return { asset_id, transformer_id: asset_id, name, location };
}

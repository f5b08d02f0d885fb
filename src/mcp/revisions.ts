/** What differs between MCP revisions. Their names are dates, so they compare as text. */
import { INVALID_PARAMS, isRecord, RpcError } from "../rpc.js";

export const STATELESS = "2026-07-28";
export const NEWEST_WITH_HANDSHAKE = "2025-11-25";
export const REVISIONS = [STATELESS, NEWEST_WITH_HANDSHAKE, "2025-06-18", "2025-03-26", "2024-11-05"] as const;
export type Revision = (typeof REVISIONS)[number];

export const META = "io.modelcontextprotocol/";
const VERSION_KEY = `${META}protocolVersion`;
const CAPABILITIES_KEY = `${META}clientCapabilities`;
export const MISSING_CAPABILITY = -32021;
const UNSUPPORTED_VERSION = -32022;

export const hasBatches = (revision: Revision): boolean => revision === "2025-03-26";
export const hasAnnotations = (revision: Revision): boolean => revision >= "2025-03-26";
export const hasProgressMessages = (revision: Revision): boolean => revision >= "2025-03-26";
export const hasTitlesAndOutputSchemas = (revision: Revision): boolean => revision >= "2025-06-18";
export const hasToolMeta = (revision: Revision): boolean => revision >= "2025-06-18";
export const reportsBadArgumentsAsResults = (revision: Revision): boolean => revision >= "2025-11-25";
export const missingResourceCode = (revision: Revision): number => (revision === STATELESS ? INVALID_PARAMS : -32002);

/** The answer to `initialize`: the revision asked for if it has a handshake, or else our newest that does. */
export function negotiate(requested: unknown): Revision {
  return REVISIONS.find((revision) => revision === requested && revision !== STATELESS) ?? NEWEST_WITH_HANDSHAKE;
}

export function knownRevision(requested: string): Revision {
  const revision = REVISIONS.find((known) => known === requested);
  if (revision) return revision;
  throw new RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version", { supported: REVISIONS, requested });
}

/** Only a stateless request says what its client can do. */
export function requireCapability(meta: unknown, capability: string): void {
  const declared = isRecord(meta) ? meta[CAPABILITIES_KEY] : undefined;
  if (!isRecord(declared) || capability in declared) return;
  const data = { requiredCapabilities: { [capability]: {} } };
  throw new RpcError(MISSING_CAPABILITY, `This tool needs a client with the ${capability} capability.`, data);
}

/** The revision that a request names in its own `_meta`, as stateless ones do. */
export function declaredRevision(meta: unknown): Revision | undefined {
  if (!isRecord(meta) || !(VERSION_KEY in meta || CAPABILITIES_KEY in meta)) return undefined;
  const requested = meta[VERSION_KEY];
  if (typeof requested !== "string") throw new RpcError(INVALID_PARAMS, `_meta must hold ${VERSION_KEY}.`);
  const revision = knownRevision(requested);
  if (revision === STATELESS && !isRecord(meta[CAPABILITIES_KEY])) {
    throw new RpcError(INVALID_PARAMS, `_meta must hold ${CAPABILITIES_KEY}.`);
  }
  return revision;
}

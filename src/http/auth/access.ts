import type { Environment } from "../../registry/environment.js";
import { SCOPES, type Scope } from "../../registry/tool.js";
import type { Log } from "../log.js";
import type { Access, Identity } from "./identity.js";

export interface AccessOptions {
  env: Environment;
  log: Log;
  demoAuth: boolean;
  /** The most that any caller may have. */
  scopes: readonly Scope[] | undefined;
}

export function openAccess({ scopes = SCOPES }: AccessOptions): Access {
  const local: Identity = { caller: { userId: "local", scopes, since: new Date().toISOString() } };
  return {
    isOpen: true,
    loopbackOnly: "no authentication is set",
    routes: [],
    securitySchemes: () => ({}),
    identify: () => local,
    identifyWith: async () => local,
    challenge: () => ({}),
    close: async () => undefined,
  };
}

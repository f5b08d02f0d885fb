/** From roles, and from a token's claims, to scopes. */
import { SCOPES, type Scope } from "../../registry/tool.js";
import { isRecord } from "../../rpc.js";

export const ROLES = new Map<string, readonly Scope[]>([
  ["admin", SCOPES],
  ["planner", ["assets:read", "risk:analyze", "investments:write", "work_orders:write"]],
  ["viewer", ["assets:read"]],
  ["hpc_user", ["assets:read", "benchmark:run"]],
]);

export const ROLE_NAMES = [...ROLES.keys()].join(", ");

export interface ClaimRules {
  user: string;
  scopes: readonly string[];
  roles: readonly string[];
  /** What each of the issuer's role or group names may do. Any other name gives nothing. */
  roleScopes: ReadonlyMap<string, readonly Scope[]>;
}

/** A dot goes one level down, unless it is part of a name, as in Auth0's `https://example.org/roles`. */
export function claimAt(claims: unknown, path: string): unknown {
  if (!isRecord(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  const inner = Object.keys(claims).filter((name) => path.startsWith(`${name}.`));
  return inner.map((name) => claimAt(claims[name], path.slice(name.length + 1))).find((each) => each !== undefined);
}

export function scopesOf(claims: object, rules: ClaimRules): Scope[] {
  const valuesAt = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => claimAt(claims, path)).filter((value) => typeof value === "string");
  const granted = new Set([
    ...valuesAt(rules.scopes).flatMap((text) => text.split(" ")),
    // A group's name may hold spaces, so "not an admin" is one name.
    ...valuesAt(rules.roles).flatMap((role) => rules.roleScopes.get(role) ?? []),
  ]);
  return SCOPES.filter((scope) => granted.has(scope));
}

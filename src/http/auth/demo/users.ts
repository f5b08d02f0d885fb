/** The demo's two accounts. Their passwords are printed on its form. */
import { SCOPES, type Scope } from "../../../registry/tool.js";

export interface DemoUser {
  name: string;
  password: string;
  scopes: readonly Scope[];
  may: string;
}

export const USERS: readonly DemoUser[] = [
  { name: "admin_user", password: "admin_pass", scopes: SCOPES, may: "do everything" },
  { name: "limited_user", password: "limited_pass", scopes: ["assets:read"], may: "only read assets" },
];

export function userFor(form: URLSearchParams): DemoUser | undefined {
  return USERS.find(({ name, password }) => name === form.get("username")?.trim() && password === form.get("password"));
}

/** Those of `held` that are asked for; or all of them, if no scope of ours is. */
export function narrowed(held: readonly Scope[], asked: string | null): readonly Scope[] {
  const ours = SCOPES.filter((scope) => asked?.split(" ").includes(scope));
  return ours.length === 0 ? held : ours.filter((scope) => held.includes(scope));
}

/** The page's cookies: out of scripts' reach, and good on this origin only. */
import type { Exchange } from "../exchange.js";

type Cookie = "session" | "login";

/** Servers on one host share their cookies, so the port and the path prefix are in the name. */
function nameOf(base: string, cookie: Cookie): string {
  const { protocol, port, pathname } = new URL(base);
  const prefix = pathname === "/" ? "" : `_${encodeURIComponent(pathname.slice(1))}`;
  return `${protocol === "https:" ? "__Host-" : ""}assetwright_${cookie}${port && `_${port}`}${prefix}`;
}

export function readCookie(exchange: Exchange, cookie: Cookie): string | undefined {
  const pairs = exchange.header("cookie")?.split(/;\s*/);
  if (!pairs) return undefined;
  const start = `${nameOf(exchange.base, cookie)}=`;
  return pairs.find((pair) => pair.startsWith(start))?.slice(start.length) || undefined;
}

/** With no `seconds` it lasts until the browser closes; with 0 it is removed. */
export function setCookie(exchange: Exchange, cookie: Cookie, value: string, seconds?: number): void {
  const { base, headers } = exchange;
  // Strict would be withheld on the way back from the issuer.
  const parts = [`${nameOf(base, cookie)}=${value}`, "Path=/", "HttpOnly", "SameSite=Lax"];
  if (base.startsWith("https:")) parts.push("Secure");
  if (seconds !== undefined) parts.push(`Max-Age=${seconds}`);
  headers["set-cookie"] = [headers["set-cookie"] ?? [], parts.join("; ")].flat();
}

/** Even a page that may call this server, by ASSETWRIGHT_ALLOWED_ORIGINS, does not get to be the user. */
export function sessionCookie(exchange: Exchange): string | undefined {
  const secret = readCookie(exchange, "session");
  if (secret === undefined) return undefined;
  const [origin, site = "none"] = [exchange.header("origin"), exchange.header("sec-fetch-site")];
  const isOurs = (!origin || origin === new URL(exchange.base).origin) && (site === "none" || site === "same-origin");
  return isOurs ? secret : undefined;
}

import { hash, randomBytes } from "node:crypto";

/** 256 bits. */
export const newSecret = (): string => randomBytes(32).toString("base64url");

/** Secrets are looked up by this, so the time that a lookup takes says nothing of them. It is also PKCE's S256. */
export const sha256 = (text: string): string => hash("sha256", text, "base64url");

/** Signed JWTs in compact form (RFC 7515, 7518 and 8037), with public keys only. */
import { constants, createPublicKey, type JsonWebKey, type KeyObject, sign, verify } from "node:crypto";
import { isRecord } from "../../rpc.js";
import { badToken } from "./refusals.js";

export type Claims = Record<string, unknown>;

export interface Jwt {
  header: Claims;
  claims: Claims;
  signed: Buffer;
  signature: Buffer;
}

export interface PublicKey {
  jwk: JsonWebKey;
  key: KeyObject;
}

interface Algorithm {
  /** The key's curve, or RSA. */
  kind: string;
  hash: string | null;
  options?: object;
}

const PSS = { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: constants.RSA_PSS_SALTLEN_DIGEST };
const RAW_POINT = { dsaEncoding: "ieee-p1363" };
const SHORTEST_RSA_BITS = 2048;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const ALGORITHMS = new Map<string, Algorithm>([
  ...[256, 384, 512].flatMap((bits): [string, Algorithm][] => [
    [`RS${bits}`, { kind: "RSA", hash: `sha${bits}` }],
    [`PS${bits}`, { kind: "RSA", hash: `sha${bits}`, options: PSS }],
    [`ES${bits}`, { kind: `P-${bits === 512 ? 521 : bits}`, hash: `sha${bits}`, options: RAW_POINT }],
  ]),
  ["EdDSA", { kind: "Ed25519", hash: null }],
  ["Ed25519", { kind: "Ed25519", hash: null }],
]);

export function parseJwt(token: string): Jwt {
  const parts = token.split(".");
  const bytes = parts.map((part) => Buffer.from(part, "base64url"));
  // Node's decoder skips what it does not know, which would give one token many spellings.
  if (parts.length === 3 && bytes.every((each, index) => each.toString("base64url") === parts[index])) {
    try {
      const [header, claims] = bytes.slice(0, 2).map((each): unknown => JSON.parse(utf8.decode(each)));
      const signed = Buffer.from(`${parts[0]}.${parts[1]}`);
      if (isRecord(header) && isRecord(claims)) return { header, claims, signed, signature: bytes[2]! };
    } catch {
      // The parser's message would quote the token.
    }
  }
  throw badToken("is not a signed JWT");
}

/** The keys of a JWKS that can check a signature. Others, such as those for encryption, are passed over. */
export function readKeys(jwks: unknown[]): PublicKey[] {
  return jwks.filter(isRecord).flatMap((jwk) => {
    const { use = "sig", key_ops: operations } = jwk;
    if (use !== "sig" || (Array.isArray(operations) && !operations.includes("verify"))) return [];
    try {
      const key = createPublicKey({ key: jwk, format: "jwk" });
      return (key.asymmetricKeyDetails?.modulusLength ?? Infinity) < SHORTEST_RSA_BITS ? [] : [{ jwk, key }];
    } catch {
      return [];
    }
  });
}

export function fits({ jwk }: PublicKey, { alg, kid }: Claims): boolean {
  const kind = jwk.kty === "RSA" ? "RSA" : jwk.crv;
  return (
    kind === ALGORITHMS.get(String(alg))?.kind && (jwk.alg ?? alg) === alg && (kid === undefined || kid === jwk.kid)
  );
}

/** The key must fit the header. */
export function isSignedBy({ header, signed, signature }: Jwt, { key }: PublicKey): boolean {
  const { hash, options } = ALGORITHMS.get(String(header.alg))!;
  return verify(hash, signed, { key, ...options }, signature);
}

export function signRs256(header: Claims, claims: Claims, key: KeyObject): string {
  const parts = [{ alg: "RS256", ...header }, claims].map((part) => Buffer.from(JSON.stringify(part)));
  const signed = parts.map((part) => part.toString("base64url")).join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

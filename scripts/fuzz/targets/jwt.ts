/** Access tokens, with odd headers and claims under a true signature, or damaged after it. jose is the judge. */
import assert from "node:assert/strict";
import { constants, generateKeyPairSync, sign } from "node:crypto";
import { createLocalJWKSet, type JWK, jwtVerify } from "jose";
import type { Issuer } from "../../../src/http/auth/issuer.js";
import { ALGORITHMS, fits, isSignedBy, readKeys } from "../../../src/http/auth/jwt.js";
import { Unauthorized } from "../../../src/http/auth/refusals.js";
import { Verifier } from "../../../src/http/auth/verifier.js";
import type { Random } from "../../support/random.js";
import { anyValue, chance, damagedBytes, damagedText, damagedValue, requireClearWords, type Target } from "../kit.js";

const [ISSUER, AUDIENCE, NOW, SKEW] = ["https://issuer.example", "https://assets.example", 1_800_000_000, 30];
Date.now = () => NOW * 1000;

const PAIRS = {
  rsa: generateKeyPairSync("rsa", { modulusLength: 2048 }),
  p256: generateKeyPairSync("ec", { namedCurve: "P-256" }),
  p384: generateKeyPairSync("ec", { namedCurve: "P-384" }),
  ed: generateKeyPairSync("ed25519"),
  short: generateKeyPairSync("rsa", { modulusLength: 1024 }),
  unlisted: generateKeyPairSync("ec", { namedCurve: "P-256" }),
};
const SIGNERS = [
  ["RS256", "rsa"],
  ["RS512", "rsa"],
  ["PS256", "rsa"],
  ["ES256", "p256"],
  ["ES384", "p384"],
  ["EdDSA", "ed"],
  ["RS256", "short"],
  ["ES256", "unlisted"],
  ["ES384", "p256"],
] as const;
const JWKS = Object.entries(PAIRS).flatMap(([kid, { publicKey }]) =>
  kid === "unlisted" ? [] : { ...(publicKey.export({ format: "jwk" }) as JWK), kid },
);

const algorithms = [...ALGORITHMS.keys()];
const [ourKeys, theirKeys] = [readKeys(JWKS), createLocalJWKSet({ keys: JWKS })];
const issuer: Pick<Issuer, "isNamed" | "isForUs" | "hasSigned"> = {
  isNamed: (name) => name === ISSUER,
  isForUs: (audience) => audience === AUDIENCE,
  hasSigned: async (jwt) => ourKeys.some((key) => fits(key, jwt.header) && isSignedBy(jwt, key)),
};
const claimRules = { user: "sub", scopes: ["scope"], roles: [], roleScopes: new Map() };
const verifier = new Verifier(
  issuer as Issuer,
  { algorithms, types: ["at+jwt"], skewSeconds: SKEW, claims: claimRules },
  ["assets:read"],
);

function encoded(part: object, random: Random): string {
  const json = Buffer.from(JSON.stringify(chance(random, 0.25) ? damagedValue(random, part) : part));
  return (chance(random, 0.05) ? damagedBytes(random, json) : json).toString("base64url");
}

function tokenOf(random: Random): string {
  const [alg, kid] = random.pick(SIGNERS);
  const odd = (names: string[], ...values: unknown[]): object =>
    chance(random, 0.2) ? { [random.pick(names)]: random.pick([anyValue(random), ...values]) } : {};
  const header = {
    alg,
    kid,
    typ: "at+jwt",
    ...odd(["alg", "kid", "crit", "b64", "typ"], "none", "HS256", "rsa", ["b64"], "application/AT+JWT"),
  };
  const claims = {
    ...{
      iss: ISSUER,
      sub: "planner é",
      aud: random.pick([AUDIENCE, ["other", AUDIENCE]]),
      scope: "assets:read",
      iat: NOW,
    },
    ...{ exp: NOW + random.pick([60, 60, 60, 1 - SKEW, -SKEW]), nbf: NOW + random.pick([0, 0, 0, SKEW, SKEW + 6]) },
    ...odd(["iss", "aud", "exp", "nbf"], `${ISSUER}/`, `${AUDIENCE}.other`, String(NOW + 60)),
  };
  const signed = `${encoded(header, random)}.${encoded(claims, random)}`;
  const padding = alg === "PS256" && { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 };
  const key = { key: PAIRS[kid].privateKey, dsaEncoding: "ieee-p1363", ...padding } as const;
  const token = `${signed}.${sign(alg === "EdDSA" ? null : `sha${alg.slice(2)}`, Buffer.from(signed), key).toString("base64url")}`;
  return chance(random, 0.2) ? damagedText(random, token, [..."A_-.=+/ \né"]) : token;
}

/** The claims, or why they are refused. */
async function peer(
  token: string,
  keys: Parameters<typeof jwtVerify>[1] = theirKeys,
): Promise<Record<string, unknown> | string> {
  const rules = { issuer: ISSUER, audience: AUDIENCE, typ: "at+jwt", algorithms, requiredClaims: ["exp", "sub"] };
  try {
    return (await jwtVerify(token, keys, { ...rules, currentDate: new Date(NOW * 1000), clockTolerance: SKEW }))
      .payload;
  } catch (error) {
    // With no kid, jose leaves it to the caller to try each key that fits.
    for await (const key of Symbol.asyncIterator in (error as object) ? (error as AsyncIterable<never>) : []) {
      const claims = await peer(token, () => key);
      if (typeof claims !== "string") return claims;
    }
    return String(error);
  }
}

export default {
  generate: tokenOf,

  async check(token) {
    const theirs = await peer(token);
    const ours = await verifier
      .verify(token)
      .catch((error) => (error instanceof Unauthorized ? error : Promise.reject(error)));
    if (!(ours instanceof Unauthorized)) {
      if (typeof theirs === "string") assert.fail(`Accepted, where jose says ${theirs}`);
      assert.deepEqual([ours.caller.userId, ours.expiresAt], [theirs.sub, (Number(theirs.exp) + SKEW) * 1000]);
      return "accepted by both";
    }
    requireClearWords(ours.message);
    if (typeof theirs === "string") return "refused by both";
    // We take one spelling of base64url, no extensions, and only text as a user.
    assert.match(
      ours.message,
      /is not a signed JWT|needs an extension|names no user/,
      `jose accepts it. ${ours.message}`,
    );
    return "refused by us alone";
  },
} satisfies Target<string>;

import type { Source } from "./source.js";

/** The currency that the files' money is marked in, unless one is set. A column in any other is reported. */
export function settleCurrency(sources: readonly Source[], configured: string | undefined): string {
  const marked = sources.flatMap((source) =>
    [...source.currencies].flatMap(([header, marks]) => [...marks].map((mark) => ({ source, header, mark }))),
  );
  const first = marked.find(({ mark }) => /^[A-Z]{3}$/.test(mark));
  if (first && !configured) first.source.report.infer(`The currency is ${first.mark}, as ${first.header} is marked.`);
  const currency = configured ?? first?.mark ?? "USD";
  const usesSign = (sign: string): boolean =>
    sign === "$" ? !["EUR", "GBP"].includes(currency) : sign === "¥" && ["JPY", "CNY"].includes(currency);
  for (const { source, header, mark } of marked.filter(({ mark }) => mark !== currency && !usesSign(mark))) {
    source.report.warn(
      `${header} has amounts in ${mark}, which are taken as ${currency} unconverted. Convert them, or set the assumption currency.`,
    );
  }
  return currency;
}

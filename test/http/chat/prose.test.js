import assert from "node:assert/strict";
import { test } from "node:test";
import { Evidence } from "../../../dist/http/chat/evidence.js";
import { amountOf } from "../../../dist/views/chat/figures.js";
import { prose } from "../../../dist/views/chat/prose.js";

const evidence = new Evidence();
evidence.add("We have 750k, and want to cut risk by 45%.");
evidence.add({
  budget_used: 1999920,
  total_benefit: 1234567.89,
  net_benefit: -429700,
  probability_of_failure: 0.35346,
  expected_failures: 8.16,
  length_m: 17638,
  load_percent: 82.4,
  costs_by_diameter: { 150: 600 },
  reason: "ethylene 568 ppm (table 2 limit: 175)",
  items: Array.from({ length: 23 }, () => ({ asset_id: "WM-0077" })),
});
const marked = (text) => evidence.check(text).unverified.map((figure) => figure.text);

test("a figure that rounds a tool's, or the user's own, is not marked", () => {
  const honest = [
    "1,999,920 or 1999920 or $1,999,920.00 or USD 1,999,920 or 1.999.920 or 19,99,920 or 1\u202f999\u202f920",
    "$2M, $2 million, $2.0M, $2,000,000, C$2m, 2 Million",
    "$1.2M, €1.23 million, $1,234,568, $1,235k, 1,2 million",
    "a loss of -$430,000, or $430k, or $0.43M",
    "35%, 35.3 %, 35 percent, 35.35%, 0.35, .353, 82%",
    "8 failures, 8.2 a year, 17.6 km, 18km, 17,638m, a 150mm main, 568 ppm, 23 jobs",
    "your $750,000 and your 45%, so 35-45%, or $1.2–2M",
  ];
  for (const text of honest) assert.deepEqual(marked(text), [], text);
});

test("names, dates and numbering are no figures", () => {
  const names = [
    "11. First\n  12) Second\n**13.** Third\n### 14. Fourth\n| 15 | a |\n| **16** | b |",
    "the top 7, #9, rank 11, the 14th, No. 19",
    "2026-01-31, 2026-01-31T09:45:00Z, 31/01/2026, 31 January 2026, Jan 31, in 2031, 2027/28, 14:30, 31.01.2026",
    "TX-91, plan-9fe2d692ac, 77AB-31, C2H4, T3, IEEE C57.104-2019, IEC 60599",
  ];
  for (const text of names) assert.deepEqual(marked(text), [], text);
});

test("any other figure is marked, where it stands", () => {
  const invented = {
    "It costs $1,999,921.": ["$1,999,921"],
    "About $1.3M, or even $1 million.": ["$1.3M", "$1 million"],
    "Risk falls by 36%, or 8%, or 600%.": ["36%", "8%", "600%"],
    "9 failures, 8.3 a year, 77 pumps, 19 km": ["9", "8.3", "77", "19"],
    "$400,000 buys a 12-year life on a 300mm main": ["$400,000", "12", "300"],
    "1. It costs $2031, or 2,031": ["$2031", "2,031"],
    "| Pump | 41 | USD 5000 |": ["41", "USD 5000"],
    "the top 12% cost $1.2B, from 20 to 35%": ["12%", "$1.2B", "20"],
    "In May 61% failed. 费用为900万": ["61%", "900"],
  };
  for (const [text, figures] of Object.entries(invented)) assert.deepEqual(marked(text), figures, text);
  assert.deepEqual(evidence.check("Pay $7k.").unverified, [{ text: "$7k", start: 4, end: 7 }]);
});

test("a typed budget is read whole, or refused", () => {
  for (const typed of ["2000000", "2,000,000", "2 000 000", "2.000.000", "2M", "2m", " $2 million", "€2,000k"]) {
    assert.equal(amountOf(typed), 2e6, typed);
  }
  assert.equal(amountOf("1.1M"), 1_100_000);
  for (const typed of ["", "lots", "-5", "2M or 3M", "2x", "2e6", "1,2,3"])
    assert.equal(amountOf(typed), undefined, typed);
});

test("Markdown is drawn with its marks, and links, images and HTML stay text", () => {
  const text = "## Plan\n3. **Pay $7k**\n4. `b`\n\n| A |\n|---|\n| *x* |\n![p](http://a/b) <img src=x>\ue000";
  assert.equal(
    prose(evidence.check(text)).source,
    '<h3>Plan</h3><ol start="3"><li><b>Pay <mark>$7k<small>(unverified)</small></mark></b></li><li><code>b</code></li></ol>' +
      '<div class="table"><table><tr><th scope="col"> A </th></tr><tr><td> <em>x</em> </td></tr></table></div>' +
      "<p>![p](http://a/b) &#60;img src=x&#62; </p>",
  );
});

// Streams each file through papaparse and counts its rows. It keeps nothing, and turns no cell into a number or a date.
import { createReadStream } from "node:fs";
import Papa from "papaparse";

let rows = 0;
for (const path of process.argv.slice(2)) {
  await new Promise((complete, error) => {
    const chunk = ({ data }) => {
      rows += data.length;
    };
    Papa.parse(createReadStream(path, "utf8"), { skipEmptyLines: true, chunk, complete, error });
  });
}
console.log(rows);

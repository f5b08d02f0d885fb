/** The end of a job's output. */
import { cutText } from "../registry/shorten.js";

const CHARACTERS = 8000;
const LINES = 40;
const LONGEST_LINE = 400;

export class LogTail {
  #output = "";

  add(text: string): void {
    this.#output = (this.#output + text).slice(-CHARACTERS);
  }

  get lines(): string[] {
    const lines = this.#output.split(/[\r\n]+/).filter((line) => line.trim());
    return lines.slice(-LINES).map((line) => cutText(line, LONGEST_LINE));
  }
}

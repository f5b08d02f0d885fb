/** The same six readings, as each kind of system exports them. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { count, lines, logs } from "./fixtures.js";

const TIMES = ["2019-06-13 11:00:00", "2019-06-13 12:00:00", "2019-06-13 13:00:00"];
const [FLOW, TEMP] = [
  [1.5, 2.5, -3.25],
  [20, 21, 22.5],
];
const wide = (make) => count(3, (at) => make(TIMES[at], FLOW[at], TEMP[at], at));
const long = (make) =>
  wide((time, flow, temp, at) => [make(time, "Flow", flow, at), make(time, "Temp", temp, at)]).flat();
const seconds = (time) => Date.parse(`${time}Z`) / 1000;
const hour = (time) => Number(time.slice(11, 13));
const comma = (value) => String(value).replace(".", ",");
const plain = wide((time, flow, temp) => `${time},${flow},${temp}`);
const timed = (write) => ["Time,Flow,Temp", ...wide((time, flow, temp) => `${write(time)},${flow},${temp}`)];

/** Each is its lines, and then whatever differs from asset "log" with no units and no zone. */
const LAYOUTS = {
  wide: [["Time,Flow,Temp", ...plain]],
  "no name over the time": [[",Flow,Temp", ...plain]],
  "time last": [["Flow,Temp,Recorded", ...wide((time, flow, temp) => `${flow},${temp},${time}`)]],
  "newest first": [["Time,Flow,Temp", ...plain.toReversed()]],
  unsorted: [["Time,Flow,Temp", plain[1], plain[2], plain[0]]],
  "every cell quoted": [['"Time","Flow","Temp"', ...wide((...cells) => `"${cells.slice(0, 3).join('","')}"`)]],
  "spaces after commas": [["Time, Flow, Temp", ...plain.map((row) => row.replaceAll(",", ", "))]],
  "aligned with spaces": [
    ["timestamp             Flow  Temp", ...plain.map((row) => ` ${row.replaceAll(",", "   ")}`)],
  ],
  "a data frame's index": [[",Time,Flow,Temp", ...plain.map((row, at) => `${at},${row}`)]],
  "indented by empty columns": [[",,Report", ",,Time,Flow,Temp", ...plain.map((row) => `,,${row}`)]],
  "units in the names": [["Time,Flow [l/s],Temp (°C)", ...plain], { units: ["l/s", "°C"] }],
  "units in the cells": [
    ["Time,Flow,Temp", ...wide((time, flow, temp) => `${time},${flow},${temp}%`)],
    { units: [null, "%"] },
  ],
  "a row of units": [["Time,Flow,Temp", ",l/s,degC", ...plain], { units: ["l/s", "degC"] }],
  "the time named in the row of units": [[",Flow,Temp", "Timestamp,l/s,degC", ...plain], { units: ["l/s", "degC"] }],
  "labelled header rows": [
    ["Tag,Flow,Temp", "Description,Inlet flow,Bearing temperature", "Units,widgets,degC", ...plain],
    { units: ["widgets", "degC"] },
  ],
  "a logger's four header rows": [
    [
      '"TOA5","Site","CR1000","1234","CR1000.Std.32","CPU:a.CR1","99","Hourly"',
      '"TIMESTAMP","RECORD","Flow","Temp"',
      '"TS","RN","l/s","Deg C"',
      '"","","Avg","Smp"',
      ...wide((time, flow, temp, at) => `"${time}",${700 + at},${flow},${temp}`),
    ],
    { units: ["l/s", "Deg C"] },
  ],
  "settings above, with dates of their own": [
    [
      "Logger:,LX-4",
      "Start,2019-06-01 00:00",
      "Exported,2019-07-01 08:00",
      "",
      "Time,Flow,Temp",
      ...plain,
      "End of data",
    ],
  ],
  comments: [
    [
      "# Flow, temperature, and so on",
      "# 2019-01-01,5,5",
      "Time,Flow,Temp",
      plain[0],
      "# restarted, twice",
      ...plain.slice(1),
    ],
  ],
  "the header as a comment": [["# made by the logger", "# Time,Flow,Temp", ...plain]],
  "exports joined end to end": [
    ["Time,Flow,Temp", ",l/s,degC", plain[0], "Time,Flow,Temp", ",l/s,degC", ...plain.slice(1)],
    { units: ["l/s", "degC"] },
  ],
  "date and time apart": [
    [
      "Date;Uhrzeit;Flow;Temp",
      ...wide((time, flow, temp) => `13.06.2019;${time.slice(11)};${comma(flow)};${comma(temp)}`),
    ],
  ],
  "time before date": [
    [
      "Time,Date,Flow,Temp",
      ...wide(
        (time, flow, temp) => `${hour(time) % 12 || 12}:00 ${hour(time) < 12 ? "AM" : "PM"},6/13/2019,${flow},${temp}`,
      ),
    ],
  ],
  "time as hhmm": [["Date,Time,Flow,Temp", ...wide((time, flow, temp) => `20190613,${hour(time)}00,${flow},${temp}`)]],
  "year, month, day and hour": [
    ["Year,Month,Day,Hour,Flow,Temp", ...wide((time, flow, temp) => `2019,6,13,${hour(time)},${flow},${temp}`)],
  ],
  "AM and PM": [timed((time) => `6/13/19 ${hour(time) % 12 || 12}:00:00 ${hour(time) < 12 ? "AM" : "PM"}`)],
  "a month's name": [timed((time) => `13-Jun-19 ${time.slice(11)}.000`)],
  "points in the clock": [timed((time) => `13.6.2019 ${hour(time)}.00.00`)],
  "a period's start and end": [
    [
      "Date,Time,Flow,Temp",
      ...wide((time, flow, temp) => `2019-06-13,${hour(time)}:00-${hour(time) + 1}:00,${flow},${temp}`),
    ],
  ],
  "AM and PM in a column": [
    [
      "Date,Time,AM/PM,Flow,Temp",
      ...wide(
        (time, flow, temp) => `2019-06-13,${hour(time) % 12 || 12}:00,${hour(time) < 12 ? "AM" : "PM"},${flow},${temp}`,
      ),
    ],
  ],
  "milliseconds in a column": [
    ["Time,Milliseconds,Flow,Temp", ...wide((time, flow, temp) => `${time},0,${flow},${temp}`)],
  ],
  "time as hhmmss": [
    ["Date,Time,Flow,Temp", ...wide((time, flow, temp) => `2019-06-13,${hour(time)}0000,${flow},${temp}`)],
  ],
  "the order stated in the header": [
    ["Time,Flow,Temp", "[MM/dd/yyyy HH:mm],,", ...plain.map((row) => row.replace("2019-06-13", "06/13/2019"))],
  ],
  "Oracle's times": [
    timed(
      (time) =>
        `13-JUN-19 ${String(hour(time) % 12 || 12).padStart(2, "0")}.00.00.000000 ${hour(time) < 12 ? "AM" : "PM"}`,
    ),
  ],
  "Java's times": [timed((time) => `Thu Jun 13 ${time.slice(11)} EDT 2019`)],
  "Spanish times": [timed((time) => `13/06/2019 ${hour(time) % 12 || 12}:00:00 ${hour(time) < 12 ? "a" : "p"}. m.`)],
  "Chinese times": [timed((time) => `2019/6/13 ${hour(time) < 12 ? "上午" : "下午"} ${hour(time) % 12 || 12}:00:00`)],
  "French times": [timed((time) => `13/06/2019 ${hour(time)}h00`)],
  "a German month": [timed((time) => `13. Juni 2019 ${time.slice(11)}`)],
  "R's row names": [['"Time"\t"Flow"\t"Temp"', ...plain.map((row, at) => `"${at + 1}"\t${row.replaceAll(",", "\t")}`)]],
  "annotated, with the query's own times": [
    [
      "#group,false,true,false,false,true",
      "#datatype,long,dateTime,dateTime,double,string",
      ",table,_start,_time,_value,_field",
      ...long((time, tag, value) => `,0,2019-06-01T00:00:00Z,${time.replace(" ", "T")}Z,${value},${tag}`),
    ],
    { zone: "Z" },
  ],
  "digits run together": [timed((time) => time.replace(/\D/g, ""))],
  "spreadsheet days": [timed((time) => (43_629 + hour(time) / 24).toFixed(6))],
  "seconds since 1970": [timed(seconds), { zone: "Z" }],
  "milliseconds since 1970": [timed((time) => seconds(time) * 1000), { zone: "Z" }],
  "nanoseconds since 1970": [timed((time) => `${seconds(time)}000000000`), { zone: "Z" }],
  "an offset": [timed((time) => `2019-06-13T${hour(time) + 2}:00:00+02:00`), { zone: "Z" }],
  "a column of remarks": [
    [
      "Time,Flow,Remarks,Temp",
      ...wide((time, flow, temp, at) => `${time},${flow},${at ? "" : "checked by Sam"},${temp}`),
    ],
  ],
  "a date column for each tag": [
    [
      "Date,Flow,,Date,Temp",
      ...wide((time, flow, temp, at) => `${time},${flow},,${TIMES[2 - at]},${TEMP[2 - at] ?? temp}`),
    ],
  ],
  "each tag over its dates": [["Flow,,Temp,", ...wide((time, flow, temp) => `${time},${flow},${time},${temp}`)]],
  "each tag over Timestamp and Value": [
    [
      "Flow,,Temp,",
      "Timestamp,Value,Timestamp,Value",
      ...wide((time, flow, temp) => `${time},${flow},${time},${temp}`),
    ],
  ],
  "a quality column for each tag": [
    [
      "Time,Flow,Flow Quality,Temp,Temp Quality",
      ...wide((time, flow, temp) => `${time},${flow},Good,${temp},192`),
      "2019-06-13 14:00:00,9,Bad,9,0",
    ],
  ],
  "a quality column after each tag": [
    [
      "Time,Flow,Quality,Temp,Quality",
      ...wide((time, flow, temp) => `${time},${flow},Good,${temp},Good`),
      "2019-06-13 14:00:00,9,Uncertain,9,Bad",
    ],
  ],
  "an asset column": [
    ["Station,Time,Flow,Temp", ...plain.flatMap((row) => [`North,${row}`, `South,${row}1`])],
    { asset: "North" },
  ],
  "units by number": [["unit,Time,Flow,Temp", ...plain.flatMap((row) => [`1,${row}`, `2,${row}1`])], { asset: "1" }],
  long: [["Tag,Timestamp,Value", ...long((time, tag, value) => `${tag},${time},${value}`)]],
  "long, with headers of the site's own": [
    ["When,Which,Amount", ...long((time, tag, value) => `${time},${tag},${value}`)],
  ],
  "three quality columns": [
    [
      "DateTime,TagName,Value,vValue,Quality,QualityDetail,OPCQuality",
      ...long((time, tag, value) => `${time}.0000000,${tag},${value},${value},0,192,192`),
      "2019-06-13 14:00:00.0000000,Flow,9,9,1,24,24",
      "2019-06-13 14:00:00.0000000,Temp,NULL,NULL,1,65536,0",
    ],
  ],
  "paths, with the time last": [
    [
      "path,value,quality,timestamp",
      ...long((time, tag, value) => `${tag},${value},Good,${time}`),
      "Flow,9,Bad_Stale,2019-06-13 14:00:00",
    ],
  ],
  "a value column for each type": [
    [
      "tagid,intvalue,floatvalue,stringvalue,datevalue,dataintegrity,t_stamp",
      ...long(
        (time, tag, value) =>
          `${tag === "Flow" ? 7 : 8},${Number.isInteger(value) ? `${value},` : `,${value}`},,,192,${seconds(time) * 1000}`,
      ),
      "7,,9.5,,,0,1560434400000",
    ],
    { zone: "Z", sensors: ["7", "8"] },
  ],
  "a panel's log": [
    [
      '"VarName";"TimeString";"VarValue";"Validity";"Time_ms"',
      ...long(
        (time, tag, value) =>
          `"${tag}";"13.06.2019 ${time.slice(11)}";${comma(value)};1;${comma(((43_629 + hour(time) / 24) * 1e6).toFixed(4))}`,
      ),
      '"Flow";"13.06.2019 14:00:00";0;0;43629583333,3333',
      '"$RT_OFF$";"13.06.2019 14:00:01";0;2;43629583344,9074',
      '"$RT_COUNT$";9;;;;',
    ],
  ],
};

for (const [
  name,
  [rows, { asset = "log", units = [null, null], zone = "", sensors = ["Flow", "Temp"] } = {}],
] of Object.entries(LAYOUTS)) {
  test(`layout: ${name}`, async () => {
    const workspace = logs({ "log.csv": lines(rows) });
    const source = await workspace.source("log.csv");
    assert.deepEqual([source.kind, source.status], ["readings", "ok"], source.problems.join(" "));
    const listed = Object.values(await workspace.sensors(asset));
    assert.deepEqual(
      listed.map(({ sensor_id, unit }) => [sensor_id, unit]),
      [0, 1].map((at) => [sensors[at], units[at]]),
    );
    for (const [at, values] of [FLOW, TEMP].entries()) {
      const expected = TIMES.map((time, row) => `${time.replace(" ", "T")}${zone} ${values[row]}`);
      assert.deepEqual(await workspace.read(asset, sensors[at]), expected);
    }
  });
}

test("with no header, the first row is still a reading", async () => {
  const { values, source } = logs({ "log.csv": lines(plain) });
  assert.deepEqual([await values("log", "column 2"), await values("log", "column 3")], [FLOW, TEMP]);
  assert.match((await source("log.csv")).inferred.join(), /no header/);
});

test("names that repeat are told apart by the row above, and a header works with its unit", async () => {
  const rows = [
    ",Pump A,,Pump B,",
    "Time,Flow [l/s],Temp,Flow [l/s],Temp",
    `${TIMES[0]},1,2,3,4`,
    `${TIMES[1]},5,6,7,8`,
  ];
  const { values } = logs({ "log.csv": lines(rows) });
  assert.deepEqual(
    [await values("log", "Pump A Temp"), await values("log", "Pump B Flow [l/s]")],
    [
      [2, 6],
      [3, 7],
    ],
  );
});

test("tags of unequal length keep their own times", async () => {
  const { read, source } = logs({
    "log.csv": lines(
      "Date,A,Date,B",
      `${TIMES[0]},1,2019-01-01,5`,
      `${TIMES[1]},2,,`,
      ",,2019-01-02,6",
      `${TIMES[2]},3,,7`,
    ),
  });
  assert.deepEqual(await read("log", "B"), ["2019-01-01T00:00:00 5", "2019-01-02T00:00:00 6"]);
  assert.match((await source("log.csv")).problems.join(), /1 reading left out: no usable time/);
});

test("a second table with other columns is refused aloud, and not read under the first one's names", async () => {
  const { values, source } = logs({
    "log.csv": lines("Time,Flow,Temp", plain, "Time,Temp,Flow", "2019-06-14 00:00,50,1"),
  });
  assert.deepEqual(await values("log", "Flow"), FLOW);
  const report = await source("log.csv");
  assert.deepEqual([report.status, report.rows_read, report.rows_skipped], ["needs_setting", 3, 1]);
});

test("rows that a hidden column tells apart are not passed off as one sensor", async () => {
  const rows = count(40, (at) => `2019-06-13 ${10 + (at >> 2)}:00,${at % 4},${at}.5`);
  const { problems } = logs({ "log.csv": lines("timestamp,bay,value", rows) });
  assert.match(await problems("log.csv"), /A time is repeated by .*If a column tells its sensors or assets apart/);
});

test("failures, inspections and registers are not taken for readings, and steady logs are whatever their name", async () => {
  const days = [3, 4, 9, 10, 11, 17, 20, 28, 29].map((day) => `2019-05-${String(day).padStart(2, "0")}`);
  const steady = count(12, (day) => `A,2019-05-${13 + day},${day},${2 * day}`);
  const { call } = logs({
    "pumps.csv": lines("asset_id,install_date,speed", "A,2001-01-01,1450", "B,2003-01-01,2900"),
    "breaks.csv": lines(
      "asset_id,date,depth",
      days.map((day) => `A,${day},1.5`),
    ),
    "visits.csv": lines(
      "asset_id,date,score",
      days.map((day) => `A,${day},3`),
    ),
    "run_to_failure.csv": lines("asset_id,date,s1,s2", steady),
  });
  const kinds = (await call("describe_workspace")).sources.map(({ file, kind }) => `${file} ${kind}`);
  assert.deepEqual(kinds, [
    "breaks.csv failures",
    "pumps.csv assets",
    "run_to_failure.csv readings",
    "visits.csv null",
  ]);
});

test("settings choose the columns and the rows", async () => {
  const rows = [
    "Filed,Taken,Who,What,Raw,Scaled,Run",
    ...TIMES.map((time, at) => `2019-07-01 00:00,${time},P1,flow,${at},${10 * at},${at}`),
  ];
  const columns = { timestamp: "Taken", asset_id: "Who", sensor_id: "What", value: { from: "Scaled", unit: "l/s" } };
  const { items } = logs(
    { "log.csv": lines(rows) },
    { file: "log.csv", kind: "readings", columns, where: { Run: { min: 1 } } },
  );
  assert.deepEqual(await items("P1", "flow"), [
    { timestamp: "2019-06-13T12:00:00", value: 10, unit: "l/s" },
    { timestamp: "2019-06-13T13:00:00", value: 20, unit: "l/s" },
  ]);
});

const hourly = (length, make) =>
  count(length, (at) => make(new Date(Date.UTC(2019, 0, 1, at)).toISOString().slice(0, 16), at));

test("a sensor that is dead for the first thousands of rows is read once it wakes", async () => {
  const late = (at, cell) => (at < 2000 ? cell : "4.5");
  const { sensors } = logs({
    "wide.csv": lines(
      "Time,Well,Tank",
      hourly(2010, (time, at) => `${time},1.5,${late(at, "No Data")}`),
    ),
    "only.csv": lines(
      "Time,Flow",
      hourly(2010, (time, at) => `${time},${late(at, "Bad")}`),
    ),
    "tagged.csv": lines(
      "Tag,Time,Avg,Max",
      hourly(2010, (time, at) => `flow,${time},1.5,${late(at, "")}`),
    ),
    "pairs.csv": lines(
      "Time,Flow,Time,Level",
      hourly(2010, (time, at) => `${time},1.5,${at < 2000 ? "," : `${time}:30,2`}`),
    ),
  });
  const woken = [
    (await sensors("wide")).Tank,
    (await sensors("only")).Flow,
    (await sensors("tagged"))["flow Max"],
    (await sensors("pairs")).Level,
  ];
  assert.deepEqual(
    woken.map((sensor) => sensor.num_readings),
    [10, 10, 10, 10],
  );
  assert.match(woken[3].last_timestamp, /:30$/);
});

test("a sensor called a value is one of several, and a duration is no time of day", async () => {
  const rows = count(9, (day) => `2019-01-${13 + day} 00:00,5:30,North,1.5,7.25`);
  const found = await logs({ "log.csv": lines("Timestamp,Run Time,Location,Turbidity,pH Value", rows) }).sensors(
    "North",
  );
  assert.deepEqual(
    [Object.keys(found), found.Turbidity.first_timestamp],
    [["Turbidity", "pH Value"], "2019-01-13T00:00:00"],
  );
});

test("names under merged cells join those above them", async () => {
  const { sensors } = logs({
    "log.csv": lines("Time,Pump 1,,Pump 2,", ",Flow,Head,Flow,Amperage", `${TIMES[0]},1,2,3,4`),
  });
  assert.deepEqual(Object.keys(await sensors("log")), ["Pump 1 Flow", "Pump 1 Head", "Pump 2 Amperage", "Pump 2 Flow"]);
});

test("blocks for other tags or units are not added to the first, but pages of one export are", async () => {
  const block = (title, at) => [title, "Timestamp,Value", `${TIMES[at]},${at}`];
  const stacked = logs({ "log.csv": lines(block("Tag: P1.Flow", 0), block("Tag: P2.Flow", 1)) });
  assert.deepEqual(await stacked.values("log", "Value"), [0]);
  assert.match(await stacked.problems("log.csv"), /second table.*line 5/);
  assert.deepEqual(
    await logs({ "log.csv": lines(block("Flow, page 1", 0), block("Flow, page 2", 1)) }).values("log", "Value"),
    [0, 1],
  );
});

test("an unused column that changes, however late, is asked about", async () => {
  const rows = hourly(3000, (time, at) => `${time},${at < 2500 ? "Pressure" : "Flow"},1.5`);
  assert.match(
    await logs({ "log.csv": lines("Timestamp,Source,Value", rows) }).problems("log.csv"),
    /Source is not used: it holds "Pressure", "Flow"/,
  );
});

test("failures and inspections that are dated by the month stay what they are", async () => {
  const monthly = (cells) => count(10, (month) => `P1,2019-${String(month + 1).padStart(2, "0")}-01,${cells}`);
  const { call } = logs({
    "failures.csv": lines("asset_id,failure_date,failure_mode,crew_size,hours_on_site", monthly("seal leak,2,3")),
    "inspections.csv": lines("asset_id,inspection_date,condition,defects", monthly("good,2")),
  });
  assert.deepEqual(
    (await call("describe_workspace")).sources.map(({ kind }) => kind),
    ["failures", "assets"],
  );
});

test("times that cannot be read are quoted, and a comma inside one is named", async () => {
  const { problems } = logs({
    "a.csv": lines("Time,Flow", "day 1,5", "day 2,6"),
    "b.csv": lines("Time,Flow", "Jan 15, 2024 00:00,5"),
  });
  assert.match(await problems("a.csv"), /"day 1" under Time is not a date/);
  assert.match(await problems("b.csv"), /more cells than the header/);
});

test("where reads dates in the log's own order, though its opening rows are all of 1 January", async () => {
  const clock = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);
  const firstDay = count(1440, (minute) => `01/01/2019 ${clock(minute)},101.25,20.125`);
  for (const later of [
    ["01/02/2019", "01/03/2019", "01/13/2019"],
    ["02/01/2019", "03/01/2019", "13/01/2019"],
  ]) {
    const rows = ["Time,Flow,Temp", ...firstDay, ...later.map((date, at) => `${date} 00:00,${at},20`)];
    const { read } = logs({ "P1.csv": lines(rows) }, { file: "P1.csv", where: { Time: { min: "2019-01-03" } } });
    assert.deepEqual(await read("P1", "Flow"), ["2019-01-03T00:00:00 1", "2019-01-13T00:00:00 2"]);
  }
});

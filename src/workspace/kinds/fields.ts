/** The fields of each kind of table, and the headers that they go by. */
import type { Kind } from "../settings-schema.js";

export interface FieldSpec {
  holds: "text" | "number" | "date";
  /** Headers without spaces, case or units, best first. */
  names: readonly string[];
}

const spec = (holds: FieldSpec["holds"], names: string): FieldSpec => ({ holds, names: names.split(/\s+/) });

const ASSET_ID = `assetid assetno assetnum assetnumber assetcode assettag assetref transformerid pipeid mainid watermainid facilityid
  featureid equipmentid equipnum unitid structureid pipeno pipenumber entityuid asset`;
const INTERVENTION = "interventiontype intervention optiontype option optionname alternative treatment action worktype";
/** The names of an intervention that no register would use for anything else. */
export const PLAIN_INTERVENTION = spec("text", INTERVENTION);
const LOCATION = "location locationdescription address street streetname road roadname site substation substnname";

export const FIELDS = {
  assets: {
    asset_id: spec("text", `${ASSET_ID} id identifier tag`),
    name: spec("text", "name structurename structure title description"),
    type: spec("text", "type featuretype class category kind apprtype"),
    portfolio: spec("text", "portfolio portfolioid"),
    location: spec("text", LOCATION),
    install_date: spec(
      "date",
      `installdate installationdate installeddate dateinstalled dateofinstallation installed installedon installdt instdate
      datelaid laiddate inservicedate commissioned commissioningdate constructiondate dateconstructed installyear
      installationyear yearinstalled installedyear yearinst installyr yrinstalled instyear yearofinstallation yearbuilt built
      yearlaid laid constructionyear yearconstructed yearofconstruction yearmfg vintage year`,
    ),
    age_years: spec("number", "age"),
    rehab_date: spec(
      "date",
      `rehabdate rehabilitationdate lastmajorrehab lastrehab rehabyear rehabilitated lineddate datelined liningdate
      yearlined linedyear`,
    ),
    condition: spec(
      "text",
      "condition conditiongrade conditionrating conditionscore conditionindex overallcondition bci pci",
    ),
    material: spec("text", "material materialtype materialcode matl mat"),
    diameter_mm: spec("number", "diameter diam dia dn size"),
    length_m: spec("number", "length len measuredlength shapelength shapeleng shapelen shapestlength"),
    replacement_cost: spec("number", "replacementcost replacementvalue costtoreplace replacecost renewalcost cost"),
    failure_cost: spec("number", "failurecost costoffailure costperfailure"),
    expected_life_years: spec(
      "number",
      "expectedlife usefullife expectedusefullife designlife servicelife lifespan life",
    ),
    criticality: spec("text", "criticality criticalityscore criticalityrating"),
    customers: spec("number", "customers customersserved customercount numberofcustomers connections"),
    in_service: spec("text", "inservice active isactive lifecyclestatus status"),
    failed_date: spec("date", "faileddate datefailed"),
    retired_date: spec(
      "date",
      "retireddate dateretired retirementdate abandoneddate dateabandoned removeddate dateremoved decommissioneddate",
    ),
    observed_from: spec("date", "observedfrom"),
    lat: spec("number", "lat latitude y"),
    lon: spec("number", "lon longitude lng long x"),
  },
  failures: {
    asset_id: spec("text", ASSET_ID),
    date: spec(
      "date",
      `failuredate breakdate incidentdate faultdate leakdate burstdate eventdate outagedate dateoffailure dateofbreak
      faildate date datetime timestamp occurred occurredon datereported reporteddate reportdate reported repairdate daterepaired
      faileddate failureyear breakyear year`,
    ),
    fault_id: spec("text", "faultid failureid breakid incidentid leakid eventid breakincidentid"),
    fault_type: spec(
      "text",
      "faulttype failuretype breaktype incidenttype leaktype eventtype failuremode failurecode type",
    ),
    downtime_hours: spec("number", "downtime outageduration outage"),
    cost: spec("number", "cost repaircost failurecost"),
    status: spec("text", "status repairstatus"),
    location: spec("text", LOCATION),
  },
  options: {
    asset_id: spec("text", `${ASSET_ID} id pipe`),
    intervention_type: spec("text", `${INTERVENTION} project projectname work activity measure type name description`),
    cost: spec("number", "cost optioncost capitalcost price"),
    benefit: spec("number", "benefit benefits"),
    expected_risk_reduction: spec("number", "expectedriskreduction riskreduction"),
    effect_years: spec("number", "effect effectduration"),
  },
} satisfies Record<Kind, Record<string, FieldSpec>>;

export type FieldOf<K extends Kind> = keyof (typeof FIELDS)[K] & string;

export function specsOf(kind: Kind): Record<string, FieldSpec> {
  return FIELDS[kind];
}

// Writes a record as one HTML file, which runs no script and loads nothing.
import { counted } from "../../counted.js";
import type { Record as SpaceRecord, Step } from "../../host/protocol.js";
import { clockOf, effectsOf, isBad, kindOf, shownValue, tabNamesOf, verbOf } from "../words.js";

// The build puts the text of `report.css` here.
declare const REPORT_STYLE: string;

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function tag(name: string, className: string, text: string | null): string {
  return text ? `<${name} class="${className}">${escape(text)}</${name}>` : "";
}

function stepHtml(step: Step, picture: string | undefined, tab: string | undefined): string {
  const effects = effectsOf(step).map((told) =>
    tag("li", step.caused.some((one) => one.told === told && isBad(one)) ? "effect error" : "effect", told),
  );
  return [
    `<li class="step ${kindOf(step)}" id="step-${step.number}"><time>${clockOf(step)}${tab ? ` · ${escape(tab)}` : ""}</time><div class="story">`,
    `<p class="headline">${tag("b", "verb", verbOf(step))} ${tag("bdi", "target", step.target)} ${tag("bdi", "value", shownValue(step))}</p>`,
    tag("p", "label", step.label),
    effects.length > 0 ? `<ul>${effects.join("")}</ul>` : "",
    tag("p", "error", step.error),
    "</div>",
    picture ? `<img alt="The page after step ${step.number}" src="data:image/jpeg;base64,${escape(picture)}">` : "",
    "</li>",
  ].join("");
}

/** `pictures` are JPEGs in base64, by the number of their step. */
export function exportReport({ name, steps, dropped }: SpaceRecord, pictures: Map<number, string>): string {
  const [first, last] = [steps[0]?.at ?? 0, steps.at(-1)?.at ?? 0];
  const seconds = Math.round((last - first) / 1000);
  const writes = steps
    .flatMap(({ caused }) => caused)
    .filter(({ fact }) => fact.kind === "request" && fact.method !== "GET");
  const failures = steps.filter((step) => kindOf(step) === "failure");
  const facts = [
    tag("li", "fact", counted(steps.length, "step")),
    tag("li", "fact", counted(writes.length, "write")),
    tag("li", failures.length > 0 ? "fact bad" : "fact", counted(failures.length, "failed call")),
    tag("li", "fact", seconds < 120 ? counted(seconds, "second") : counted(Math.round(seconds / 60), "minute")),
  ];
  const tabs = tabNamesOf(steps);
  const began = new Date(first).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" });
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escape(name)} · ego-native</title><style>${REPORT_STYLE}</style></head>
<body><header><p class="kicker">What the agent did</p><h1>${escape(name)}</h1>${tag("p", "began", began)}<ul class="facts">${facts.join("")}</ul></header>
<main>${dropped > 0 ? tag("p", "began", `The first ${dropped} steps are no longer in the record.`) : ""}
<ol class="timeline">
${steps.map((step) => stepHtml(step, pictures.get(step.number), tabs.get(step.tab))).join("\n")}
</ol></main><footer>Recorded by ego-native. Passwords, secrets and a person's time in control are left out.</footer></body></html>
`;
}

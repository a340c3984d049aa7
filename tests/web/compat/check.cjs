// Usage: node check.cjs FILE...
// Looks up each feature of these scripts, style sheets and pages in MDN's compatibility data, and
// prints a line for each that one of the oldest browsers lacks. Exits with 1 if there is any.

const fs = require("node:fs");
const acorn = require("acorn");
const data = require("@mdn/browser-compat-data");
const css = require("css-tree");
const ts = require("typescript");

const OLDEST = { safari_ios: 16, chrome: 94 };
const SYNTAX_YEAR = 2022; // both have all of it, but for what `scriptFeatures` names

// What a browser may lack, and why no harm follows.
const OPTIONAL = {
  "css.properties.forced-color-adjust": "only Windows forces colours",
  "css.properties.-webkit-tap-highlight-color": "it only hides a flash",
  "css.properties.cursor": "a phone has no cursor",
  "css.properties.print-color-adjust": "it only keeps colours on paper",
  "html.global_attributes.title": "a phone has no tooltips",
  "html.global_attributes.autocapitalize": "it is a hint to a phone's keyboard",
  "html.global_attributes.autofocus": "without it a dialog's first button has the focus",
};

// Where MDN files something under another name than its own.
const UNITS = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^sv/, "viewport_percentage_units_small"],
  [/^lv/, "viewport_percentage_units_large"],
];
const FUNCTION_GROUPS = [
  "",
  "color.",
  "gradient.",
  "image.",
  "basic-shape.",
  "transform-function.",
];
const SELECTING = /^(querySelector(All)?|matches|closest)$/;

const entry = (path) => path.split(".").reduce((node, key) => node?.[key], data)?.__compat;

/** The oldest browsers that lack a feature, if it is written with each of these prefixes. */
function lacking(path, prefixes = [""]) {
  const support = entry(path)?.support;
  if (!support || Object.keys(OPTIONAL).some((each) => `${path}.`.startsWith(`${each}.`))) {
    return [];
  }
  const number = (version) => parseFloat(`${version}`.replace("≤", ""));
  const serves = (way, oldest) =>
    number(way.version_added) <= oldest && !(number(way.version_removed) <= oldest) &&
    prefixes.includes(way.prefix ?? "") && !way.flags && !way.alternative_name &&
    !/don't have any effect/.test(way.partial_implementation ? way.notes : "");
  return Object.entries(OLDEST)
    .filter(([browser, oldest]) => ![support[browser]].flat().some((way) => serves(way, oldest)))
    .map((browser) => browser.join(" "));
}

function* valueFeatures(property, value) {
  for (const node of css.findAll(value, () => true)) {
    if (node.type === "Identifier") yield `css.properties.${property}.${node.name}`;
    if (node.type === "Operator" && node.value === "/" && property === "content") {
      yield "css.properties.content.alt_text";
    }
    if (node.type === "Dimension") {
      yield `css.types.length.${UNITS.find(([start]) => start.test(node.unit))?.[1] ?? node.unit}`;
    }
    if (node.type === "Function") {
      yield* FUNCTION_GROUPS.map((group) => `css.types.${group}${node.name}`);
    }
  }
}

/** Yields [line, feature, prefixes]. */
function* styleFeatures(text, context = "stylesheet") {
  const found = [];
  css.walk(
    css.parse(text, { context, positions: true, parseCustomProperty: true }),
    function (node) {
      const add = (path, prefixes) => found.push([node.loc?.start.line, path, prefixes]);
      if (node.type.startsWith("Pseudo")) add(`css.selectors.${node.name}`);
      if (node.type === "Atrule") add(`css.at-rules.${node.name}`);
      if (node.type === "Feature") add(`css.at-rules.media.${node.name.replace(/^m(in|ax)-/, "")}`);
      if (node.type === "FeatureRange") add("css.at-rules.media.range_syntax");
      const isNested = this.rule && ["Rule", "Raw"].includes(node.type) && !this.declaration;
      if (isNested) add("css.selectors.nesting");
      if (node.type !== "Declaration") return;
      const twin = this.block?.children.some((each) =>
        each.property === `-webkit-${node.property}`
      );
      for (
        const path of [
          `css.properties.${node.property}`,
          ...valueFeatures(node.property, node.value),
        ]
      ) {
        add(path, twin ? ["", "-webkit-"] : [""]);
      }
    },
  );
  yield* found;
}

function* pageFeatures(text) {
  for (const tag of text.matchAll(/<([a-z][a-z0-9]*)((?:\s+[\w-]+(?:="[^"]*")?)*)/g)) {
    const line = text.slice(0, tag.index).split("\n").length;
    yield [line, `html.elements.${tag[1]}`];
    for (const [, name] of tag[2].matchAll(/([\w-]+)(?:="[^"]*")?/g)) {
      yield [line, `html.elements.${tag[1]}.${name}`];
      yield [line, `html.global_attributes.${name}`];
    }
  }
}

/** What `owner.name` may be. The type says whose member it is; with none, any built-in's. */
function memberFeatures(node, checker) {
  const name = node.name.text;
  const type = checker.getNonNullableType(checker.getTypeAtLocation(node.expression));
  if (type.flags & ts.TypeFlags.Any) {
    const all = ["Array", "String", "Set", "Map", "Promise"].map((o) =>
      `javascript.builtins.${o}.${name}`
    );
    return ts.isCallExpression(node.parent) ? [...all, `api.Element.${name}`] : [];
  }
  const family = (each) => [each, ...(each.getBaseTypes() ?? []).flatMap(family)];
  const owners = (type.isUnion() ? type.types : [type])
    .flatMap((each) => family(checker.getApparentType(each)))
    .map((each) =>
      each.target?.getBaseTypes()?.[0]?.symbol?.name === "Array" ? "Array" : each.symbol?.name
    )
    .map((owner = "") =>
      owner.replace(/^Readonly|Constructor$/g, "").replace(/^\w+Iterator(Object)?$/, "Iterator")
    );
  const paths = owners.flatMap((
    owner,
  ) => [`javascript.builtins.${owner}.${name}`, `api.${owner}.${name}`]);
  // A member that overrides another has the nearer one's history.
  return [paths.find(entry) ?? `api.${node.expression.getText()}.${name}_static`];
}

function* callFeatures(node, checker) {
  const [method, [first]] = [node.expression.name?.text, node.arguments];
  if (method === "animate" && first) {
    const given = checker.getTypeAtLocation(first);
    const frame = given.getNumberIndexType() ?? given;
    const names = frame.getProperties().map((each) => each.name).filter((name) =>
      name !== "offset"
    );
    yield* names.map((name) => `css.properties.${name}`);
  }
  if (SELECTING.test(method) && first && ts.isStringLiteralLike(first)) {
    for (const [, path] of styleFeatures(first.text, "selectorList")) yield path;
  }
}

function* nodeFeatures(node, checker) {
  if (ts.isClassStaticBlockDeclaration(node)) {
    yield "javascript.classes.static.initialization_blocks";
  }
  if (ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text)) {
    yield "javascript.regular_expressions.lookbehind_assertion";
  }
  if (ts.isCallExpression(node)) yield* callFeatures(node, checker);
  // `thing.method?.()` asks first.
  const isGuarded = ts.isCallExpression(node.parent ?? node) && node.parent.questionDotToken;
  if (ts.isPropertyAccessExpression(node) && !isGuarded) yield* memberFeatures(node, checker);
  if (!ts.isIdentifier(node) || node.parent.name === node) return;
  const declared = checker.getSymbolAtLocation(node)?.valueDeclaration?.getSourceFile();
  if (!declared?.isDeclarationFile) return;
  yield* ["api", "api.Window", "javascript.builtins"].map((group) => `${group}.${node.text}`);
  if (ts.isNewExpression(node.parent)) yield `api.${node.text}.${node.text}`;
}

function* scriptFeatures(file, program) {
  acorn.parse(file.text, { ecmaVersion: SYNTAX_YEAR, sourceType: "module" });
  const nodes = [file];
  for (const node of nodes) {
    node.forEachChild((child) => void nodes.push(child));
    const line = file.getLineAndCharacterOfPosition(node.getStart(file)).line + 1;
    for (const path of nodeFeatures(node, program.getTypeChecker())) yield [line, path];
  }
}

const files = process.argv.slice(2);
const program = ts.createProgram(files.filter((file) => file.endsWith(".js")), {
  allowJs: true,
  allowImportingTsExtensions: true,
  moduleDetection: ts.ModuleDetectionKind.Force,
  target: ts.ScriptTarget.ESNext,
  types: [],
});
program.getTypeChecker(); // which gives each node its parent
const faults = new Set();
for (const file of files) {
  const text = fs.readFileSync(file, "utf8");
  const features = file.endsWith(".js")
    ? scriptFeatures(program.getSourceFile(file), program)
    : (file.endsWith(".css") ? styleFeatures : pageFeatures)(text);
  for (const [line, path, prefixes] of features) {
    const browsers = lacking(path, prefixes);
    if (browsers.length) faults.add(`${file}:${line}: ${path} is not in ${browsers.join(" or ")}`);
  }
}
for (const fault of faults) console.log(fault);
process.exitCode = faults.size ? 1 : 0;

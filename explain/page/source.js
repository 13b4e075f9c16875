// The program's panes: its source, the step's IL, and the output so far.

/** @import { Step, View } from "page/model.js" */
import { byId, classes, fragment, html, note, reveal } from "page/dom.js";
import { brief, digits } from "page/format.js";
import { nextWhere } from "page/navigation.js";

const KEYWORDS =
  "abstract as async await base bool break byte case catch char checked class const continue " +
  "decimal default delegate do double dynamic else enum event explicit extern false finally " +
  "fixed float for foreach goto if implicit in int interface internal is lock long namespace new " +
  "null object operator out override params private protected public readonly record ref return " +
  "sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof " +
  "uint ulong unchecked unsafe ushort using var virtual void volatile while yield";
const TOKEN_KINDS = ["", "comment", "string", "keyword"];
const TOKENS = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?\*\/)/.source,
    /(@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+')/.source,
    `\\b(${KEYWORDS.replaceAll(" ", "|")})\\b`,
  ].join("|"),
);
const MOST_OUTPUT = 20000;

/**
 * An element for each line of a text, with its comments, strings and keywords told apart.
 * @param {string} text
 */
function highlight(text) {
  const lines = [html("code")];
  text
    .trimEnd()
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .split(TOKENS)
    .forEach((token, index) => {
      const kind = TOKEN_KINDS[index % TOKEN_KINDS.length];
      token?.split("\n").forEach((piece, at) => {
        if (at) lines.push(html("code"));
        const line = lines[lines.length - 1];
        // Indentation is drawn at half its width, which leaves more of a narrow pane for the code.
        const indent = line.hasChildNodes() ? 0 : piece.length - piece.trimStart().length;
        const rest = piece.slice(indent);
        if (indent) line.append(html("span.indent", {}, piece.slice(0, indent)));
        if (rest) line.append(kind ? html(`span.${kind}`, {}, rest) : rest);
      });
    });
  return lines;
}

/**
 * @param {View} view
 * @param {string} file
 */
function drawFile({ recording, choice, choose }, file) {
  const { head, steps } = recording;
  if (!Object.hasOwn(head.sources, file))
    return [
      note(
        file
          ? "The source is not shown: its file was not found, or is over 2MB."
          : "The program has no symbols, so only its IL can be shown.",
      ),
    ];
  const stops = new Set(steps.map((step) => step.file === file && step.line));
  return highlight(head.sources[file]).map((text, index) => {
    const line = index + 1;
    const click = () =>
      choose({
        index: nextWhere(steps, choice.index, (step) => step.file === file && step.line === line),
      });
    const number = stops.has(line)
      ? html("span.stop", { click, title: "Run to this line" }, `${line}`)
      : html("span", {}, `${line}`);
    const indent = text.querySelector(".indent")?.textContent?.replaceAll("\t", "    ").length ?? 0;
    text.style.setProperty("--hang", `${Math.min(indent / 2, 16) + 3}ch`);
    return html("div.line", {}, number, text);
  });
}

/**
 * Underlines the step's statement, where its line has several.
 * @param {View} view
 * @param {Element | undefined} line
 */
function underline({ step, recording }, line) {
  const text = line?.querySelector("code");
  const starts = recording.statementsOn(step);
  const column = starts.findLast((start) => start <= (step.column ?? 0));
  if (!CSS.highlights) return;
  CSS.highlights.delete("statement");
  if (!text || !column || starts.length < 2) return;
  const end =
    step.end_line === step.line && step.end_column
      ? step.end_column
      : (starts.find((start) => start > column) ?? Infinity);
  const marked = new Highlight();
  const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  for (
    let start = 1, node;
    (node = nodes.nextNode()) && !node.parentElement?.matches(".comment");
  ) {
    const length = node.nodeValue?.length ?? 0;
    const [startOffset, endOffset] = [column, end].map((at) =>
      Math.max(0, Math.min(at - start, length)),
    );
    marked.add(
      new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }),
    );
    start += length;
  }
  CSS.highlights.set("statement", marked);
}

/**
 * @param {View} view
 * @param {Step | undefined} next
 */
function drawSource(view, next) {
  const { step } = view;
  const pane = byId("source");
  // A method without lines leaves the source as it was.
  const earlier = view.recording.steps.findLast(
    (other, index) => index <= view.choice.index && other.file,
  );
  const file =
    (step.method === undefined ? next?.file : undefined) ?? earlier?.file ?? next?.file ?? "";
  if (pane.dataset.file !== file) {
    pane.dataset.file = byId("source-name").textContent = file;
    pane.replaceChildren(fragment(drawFile(view, file)));
  }
  for (const line of pane.querySelectorAll(".ran, .next")) line.className = "line";
  /** @param {number} number */
  const lineAt = (number = 0) =>
    pane.children[number - 1]?.matches(".line") ? pane.children[number - 1] : undefined;
  const nextLine = next?.file === file ? lineAt(next.line) : undefined;
  nextLine?.classList.add("next");
  for (let line = step.line ?? 0; line <= (step.end_line || step.line || 0); line++)
    lineAt(line)?.classList.add("ran");
  lineAt(step.line)?.classList.add("current");
  underline(view, lineAt(step.line));
  reveal(pane, lineAt(step.line) ?? nextLine ?? lineAt(earlier?.line), pane.clientHeight / 4);
}

/**
 * The statement's instructions. Those that belong to another step of it are set aside.
 * @param {View} view
 */
function drawIl({ step, state, recording }) {
  const pane = byId("il");
  const method = recording.head.methods[step.method ?? -1];
  byId("il-name").textContent = brief(method?.method ?? "");
  if (!method) return pane.replaceChildren();
  const { instructions } = method;
  const from = step.il_offset ?? 0;
  const first = Math.max(
    0,
    instructions.findLastIndex((one) => one.starts_step && one.offset <= from),
  );
  const after = instructions.findIndex((one, index) => index > first && one.starts_step);
  const frames = state.threads[step.thread ?? -1]?.frames ?? {};
  const isCalling = Object.values(frames).some((frame) => frame.frame_pointer < (step.frame ?? 0));
  const until = (isCalling ? frames[step.frame ?? 0]?.il_offset : undefined) ?? Infinity;
  const rows = instructions
    .slice(first, after < 0 ? undefined : after)
    .map(({ offset, opcode, operand = "", variable }) =>
      html(
        `div${classes({ aside: offset < from || offset > until, boxing: opcode === "box" })}`,
        {},
        html("span.offset", {}, digits(offset, 4)),
        html("b", {}, opcode),
        operand &&
          html("span.clip", { title: operand }, opcode === "ldstr" ? operand : brief(operand)),
        variable && html("span.comment", {}, `// ${variable}`),
      ),
    );
  pane.replaceChildren(fragment(rows));
  pane.scrollTop = 0;
  reveal(pane, pane.querySelector(".boxing") ?? pane.querySelector("div:not(.aside)"));
}

/** @param {View} view */
function drawOutput({ recording, choice, step }) {
  let earlier = "";
  let index = choice.index;
  while (index > 0 && earlier.length < MOST_OUTPUT)
    earlier = (recording.steps[--index].output ?? "") + earlier;
  const pane = byId("output");
  pane.replaceChildren(index > 0 ? `…${earlier}` : earlier, html("mark", {}, step.output));
  pane.scrollTop = pane.scrollHeight;
}

/** @param {View} view */
export function drawProgram(view) {
  drawSource(view, view.recording.steps[view.choice.index + 1]);
  drawIl(view);
  drawOutput(view);
}

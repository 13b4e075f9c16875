import js from "@eslint/js";
import globals from "globals";

// The program's strings must stay text, so nothing in the page may parse a string as markup.
const PARSERS_OF_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["explain/page/*.js"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": ["error", ...PARSERS_OF_MARKUP.map((property) => ({ property }))],
    },
  },
  { files: ["tests/explain/*.js", "bench/*.js"], languageOptions: { globals: globals.node } },
];

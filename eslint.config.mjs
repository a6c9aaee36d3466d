import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

const rules = {
	...js.configs.recommended.rules,
	"eqeqeq": "error",
	"prefer-const": ["error", { destructuring: "all" }],
	"no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
};

export default [
	{ files: ["viz/page/*.js"], languageOptions: { globals: globals.browser }, rules },
	{ files: ["tests/browser/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules },
	{
		files: ["viz/page/*.css"],
		plugins: { css },
		language: "css/css",
		rules: { ...css.configs.recommended.rules, "css/use-baseline": "off" },
	},
];

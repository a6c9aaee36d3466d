import css from "@eslint/css";
import js from "@eslint/js";

export default [
	{
		files: ["*.js"],
		languageOptions: { sourceType: "script" },
		rules: {
			...js.configs.recommended.rules,
			// The files share one scope, which tsc checks as a whole.
			"no-undef": "off",
			"no-unused-vars": ["error", { vars: "local" }],
			"eqeqeq": "error",
			"prefer-const": "error",
			"no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
		},
	},
	{
		files: ["*.css"],
		plugins: { css },
		language: "css/css",
		rules: { ...css.configs.recommended.rules, "css/use-baseline": "off" },
	},
];

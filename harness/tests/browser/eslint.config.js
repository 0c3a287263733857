import js from "@eslint/js";

const given = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [js.configs.recommended, { languageOptions: { globals: given("console", "document", "process") } }];

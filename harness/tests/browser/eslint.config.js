import js from "@eslint/js";

const given = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, "readonly"]));
const browser = given(`addEventListener atob Blob clearTimeout DecompressionStream document DOMParser
  getSelection history indexedDB localStorage location Option performance requestAnimationFrame ResizeObserver
  Response sessionStorage setTimeout URL`);

export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...browser, ...given("console process") } } },
  // A page's scripts are joined into one. Each names what it takes from the others, and gives them.
  { files: ["**/templates/**"], languageOptions: { sourceType: "script" }, rules: { "no-control-regex": "off" } },
];

const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [configs.recommended, { files: ["api/assets/*.js"], languageOptions: { globals: globals.browser } }];

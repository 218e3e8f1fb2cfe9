// Starts pyright's language server, which NODE_PATH must lead to, without its search from a stub to the source.
// That search concerns only code outside the project, and takes most of the time.
"use strict";

const { prototype } = require("node:module");

const STUB_SEARCH = /getSourceFilesFromStub\([\w,]*\)\{/;

const compile = prototype._compile;
prototype._compile = function (code, ...rest) {
  return compile.call(this, code.replace(STUB_SEARCH, "$&return [];"), ...rest);
};
require("pyright/langserver.index.js");

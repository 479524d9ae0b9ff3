// Starts `puzzlec lsp` for .puz files.
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {InstanceType<typeof LanguageClient> | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  const server = { command: "puzzlec", args: ["lsp"] };
  client = new LanguageClient("puzzlec", "puzzlec", server, { documentSelector: [{ language: "puz" }] });
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();

// Starts `puzzlec lsp` for .puz files.
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: "puzzlec", args: ["lsp"] };
  client = new LanguageClient("puzzlec", "puzzlec", server, { documentSelector: [{ language: "puz" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();

// Lists and calls every tool with the official TypeScript MCP client.
// Usage: node check.mjs /path/to/ct
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const ct = resolve(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), "ct-client-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

const env = { PATH: process.env.PATH, HOME: home };
const demo = JSON.parse(execFileSync(ct, ["demo", "--dir", join(home, "demo"), "--json"], { env }));
env.CODE_TIMELINE_DATA = demo.dataDir;

const client = new Client({ name: "ct-client-check", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: ct, args: ["mcp"], cwd: demo.repoPath, env }));
assert.equal(client.getServerVersion().name, "code-timeline");
assert.match(client.getInstructions(), /add_change/);

const { tools } = await client.listTools();
assert.equal(tools.length, 22);
const uncalled = new Set(tools.map((tool) => tool.name));

async function call(name, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, `${name}: ${content[0].text}`);
  assert.equal(content.length, 1);
  uncalled.delete(name);
  return JSON.parse(content[0].text);
}

assert.equal((await call("link_project", { repoPath: demo.repoPath })).id, demo.projectId);
assert.equal((await call("list_projects")).length, 1);
assert.equal((await call("get_project")).name, "Shop");

const status = await call("status");
const comment = status.comments.find((c) => !c.answered);
assert.equal((await call("reply", { commentId: comment.id, text: "Will do." })).id, comment.id);

const { file } = status.unexplained[0];
const change = await call("add_change", { title: "Exempt small orders", explanation: "The law changed.", files: [{ file }] });
assert.ok(change.files[0].added > 0);
await call("set_test", { changeId: change.id, status: "manual" });
assert.equal((await call("get_change", { changeId: change.id })).test.status, "manual");
assert.equal((await call("search", { query: "exempt" }))[0].id, change.id);
assert.equal((await call("list_changes", { limit: "1" }))[0].id, change.id);
await call("amend_change", { changeId: change.id, explanation: "The law changed in March." });
assert.match((await call("get_change", { changeId: change.id })).explanation, /March/);
assert.ok((await call("why", { file })).some((run) => run.id === change.id));

const proposal = await call("propose_change", {
  title: "Add a changelog",
  explanation: "Releases need notes.",
  files: [{ file: "CHANGES.md", after: "# Changes\n" }],
});
assert.equal((await call("list_proposals")).at(-1).id, proposal.id);
await call("decide_proposal", { changeId: proposal.id, decision: "accept" });
writeFileSync(join(demo.repoPath, "CHANGES.md"), "# Changes\n");
assert.equal((await call("mark_applied", { changeId: proposal.id })).id, proposal.id);

assert.match(JSON.stringify(await call("git_advice")), /commit/);
await call("stamp_commits", { dryRun: true });
assert.match(JSON.stringify(await call("pr_body")), /Exempt small orders/);
for (const written of [await call("exchange_project", { direction: "export" }), await call("render_timeline")]) {
  assert.match(readFileSync(written.path, "utf8"), /Exempt small orders/);
}
assert.equal((await call("web", { action: "status" })).url, "");

const refused = await client.callTool({ name: "add_change", arguments: { explanation: "No title.", files: [{ file }] } });
assert.ok(refused.isError);
assert.match(refused.content[0].text, /title/);

await client.close();
assert.deepEqual([...uncalled], []);
console.log(`ok: the TypeScript client listed and called ${tools.length} tools`);

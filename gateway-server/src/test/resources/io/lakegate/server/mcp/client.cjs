// Uses Lakegate through the official TypeScript client.
// Arguments: a query that never ends, and the command that serves MCP over stdio.
const assert = require("node:assert/strict");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const [endless, command, ...args] = process.argv.slice(2);
const { env } = process;

async function exercise(name, transport) {
  const client = new Client({ name, version: "1" });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  const call = async (tool, input) => (await client.callTool({ name: tool, arguments: input })).structuredContent;
  const settled = ({ query_id }) => call("get_query", { query_id, wait_seconds: 50 });

  const { tools } = await client.listTools();
  assert.equal(tools.length, 10);
  assert.ok((await call("list_tables", {})).tables.includes("shop.orders"));

  const sql = "SELECT amount, 9007199254740993, '山' FROM shop.orders WHERE id = $1";
  const answer = await settled(await call("run_query", { sql, parameters: [1] }));
  assert.deepEqual(answer.rows, [[1.25, "9007199254740993", "山"]]);

  const long = await call("start_query", { sql: endless });
  assert.equal(long.status, "running");
  await call("cancel_query", { query_id: long.query_id });
  assert.equal((await settled(long)).status, "cancelled");

  const write = await call("run_query", { sql: `CREATE TABLE ${name} AS SELECT 1 AS n`, wait_seconds: 50 });
  assert.equal(write.status, "awaiting_approval");
  const grant = await fetch(`${env.LAKEGATE_URL}/api/v1/approvals/${write.approval_id}/grant`, {
    method: "POST",
    headers: { Authorization: env.APPROVER },
  });
  assert.equal(grant.status, 200);
  assert.equal((await settled(write)).rows_affected, 1);

  assert.deepEqual(faults, []);
  await client.close();
}

async function main() {
  const requestInit = { headers: { Authorization: `Bearer ${env.LAKEGATE_TOKEN}` } };
  await exercise("by_http", new StreamableHTTPClientTransport(new URL(`${env.LAKEGATE_URL}/mcp/held`), { requestInit }));
  await exercise("by_stdio", new StdioClientTransport({ command, args, env }));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});

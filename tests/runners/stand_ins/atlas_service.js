// Stands in for MCP-Atlas's agent service: one request to the model, and no tools.
const { text } = require("stream/consumers");
require("http").createServer(async (request, response) => {
  const url = `${process.env.LLM_BASE_URL}/v1/chat/completions`;
  const reply = await (await fetch(url, { method: "POST", body: await text(request) })).json();
  response.end(JSON.stringify([{ type: "message", data: reply.choices[0].message }]));
}).listen(process.env.PORT || 0, () => {});

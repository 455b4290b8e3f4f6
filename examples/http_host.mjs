// A Node host in front of `underprompt serve`. UNDERPROMPT_TOKEN is the person's bearer token.
const { UNDERPROMPT_URL, UNDERPROMPT_TOKEN, OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY } = process.env;
const send = async (url, key, body) => {
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const reply = await fetch(url, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  return reply.ok ? reply.json() : Promise.reject(new Error(await reply.text()));
};
const gate = (path, body) => send(`${UNDERPROMPT_URL}/v1/${path}`, UNDERPROMPT_TOKEN, body && { conversation: "example", ...body });
const { instructions, tools } = await gate("tools");
const messages = [{ role: "system", content: instructions }, { role: "user", content: "What is María López's email?" }];
do {
  const request = { model: "gpt-6.1-sol", tools: tools.map((tool) => ({ type: "function", function: tool })), ...(await gate("history", { messages })) };
  const { message } = (await send(`${OPENAI_BASE_URL}/chat/completions`, OPENAI_API_KEY, request)).choices[0];
  console.log((await gate("model-turn", { message })).for_person), messages.push(message);
  for (const call of message.tool_calls ?? []) {
    const { for_model, for_person } = await gate("call", { tool: call.function.name, arguments: call.function.arguments });
    for_person.forEach((answer) => console.log(answer.text));
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(for_model) });
  }
} while (messages.at(-1).role === "tool");

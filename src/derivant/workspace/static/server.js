// All that the page asks of the world: the engine, and the file. Nothing else knows that there is a server.

const token = new URLSearchParams(location.search).get("token") ?? "";

export class Stopped extends Error {}
export class Conflict extends Error {}

async function call(method, path, body) {
  let response, text;
  try {
    response = await fetch(path, { method, body, headers: { Token: token } });
    text = await response.text();
  } catch {
    throw new Stopped();
  }
  // Another run on the same port has another token.
  if (response.status === 403) throw new Stopped();
  if (response.status === 409) throw new Conflict();
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
}

export async function ask(request) {
  const answer = await call("POST", "engine", JSON.stringify(request));
  if (answer.refusal) throw new Error(answer.refusal);
  return answer;
}

/** The file's version and, unless that is the one given, its name and text. */
export const readFile = (unless) => call("GET", unless === undefined ? "file" : `file?unless=${unless}`);

export const writeFile = (text, over) => call("PUT", `file?over=${over}`, text);

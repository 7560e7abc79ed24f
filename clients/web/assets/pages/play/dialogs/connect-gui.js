// The dialog that says what to paste into a GUI, so that the GUI can play this server's bots.

import { h } from "../../../dom.js";
import { parseFieldLines } from "../../../protocol/syntax.js";
import { COPYABLE, showDialog, stackedField } from "../../../ui/dialog.js";
import { fetchJson } from "../../../util.js";

export async function showConnectGui(session) {
  const { scheme, port, token } = await fetchJson("connect.json");
  const bots = parseFieldLines(await session.request("bots"));
  const python = navigator.userAgent.includes("Windows") ? "py" : "python3";
  const commandField = ({ name }) => {
    const address = `${scheme}://${location.hostname}:${port}/${name}`;
    const value = `${python} connect.py ${token ? `"${address}?token-file=token.txt"` : address}`;
    return stackedField(`The bot ${name}`, h("input", { value, ...COPYABLE }));
  };
  const steps = [
    "On the GUI's machine, which needs only Python, save ",
    h("a", { href: "connect.py", download: "connect.py" }, "connect.py"),
    token ? ", and your token as token.txt. " : ". ",
    "Then give the GUI this as its engine, with full paths:",
  ];
  const text = h("p", {}, port ? steps : "This server has no TCP port.");
  showDialog("Connect a GUI", [text, port ? bots.map(commandField) : null], { wide: true });
}

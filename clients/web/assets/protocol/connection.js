// One WebSocket that speaks the text dialect. It sends lines, and matches replies to them in order.

const MAX_LINE = 1 << 20;
/** The lines that a command may stream before its reply ends: analysis, and the arena's events. */
const STREAMED = /^(rank=|\{"event")/;

/** The server or the page refused a request. The message is meant for the user. */
export class Refusal extends Error {}

/** The socket closed before the reply came. */
export class ConnectionLost extends Error {}

/** Makes a `catch` callback that gives `handle` a refusal's message, and rethrows other errors. */
export const ifRefused = (handle) => (error) => {
  if (!(error instanceof Refusal)) throw error;
  return handle(error.message);
};

export class Connection {
  closed = false;
  #socket;
  #opened;
  #requests = [];
  #lastId = 0;
  #partialLine = "";
  #reply = null;

  /** `trace(direction, line)` is called with every line that is sent or received. */
  constructor(trace, onClose) {
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.trace = trace;
    this.#socket = new WebSocket(url);
    this.#opened = new Promise((resolve) => (this.#socket.onopen = resolve));
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => {
      this.closed = true;
      for (const { reject } of this.#requests.splice(0)) reject(new ConnectionLost());
      onClose();
    };
  }

  /** Sends a line, and resolves to the text of its reply. Streamed lines go to `onStream`. */
  ask(line, onStream) {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new ConnectionLost();
      if (line.length > MAX_LINE) throw new Refusal("That is too long: the limit is 1 MiB.");
      this.#requests.push({ resolve, reject, onStream });
      this.#opened.then(() => {
        if (this.#socket.readyState !== WebSocket.OPEN) return;
        const numbered = /^\s*\d/.test(line) ? line : `${++this.#lastId} ${line}`;
        this.trace("sent", numbered.replace(/^(\s*\d+\s+auth\s).*/, "$1(hidden)"));
        this.#socket.send(numbered);
      });
    });
  }

  close() {
    this.#socket.close();
  }

  #receive(data) {
    const lines = (this.#partialLine + data).split("\n");
    this.#partialLine = lines.pop();
    for (const line of lines) this.#readLine(line);
  }

  #readLine(line) {
    const [request] = this.#requests;
    if (line) this.trace("received", line);
    if (!request) return;
    if (!this.#reply) {
      const head = /^([=?])\d* ?(.*)/s.exec(line);
      if (head) this.#reply = { ok: head[1] === "=", lines: [head[2]] };
    } else if (request.onStream && STREAMED.test(line)) {
      request.onStream(line);
    } else if (line) {
      this.#reply.lines.push(line);
    } else {
      const { ok, lines } = this.#reply;
      const text = lines.join("\n").trim();
      this.#reply = null;
      this.#requests.shift();
      if (ok) request.resolve(text);
      else request.reject(new Refusal(text));
    }
  }
}

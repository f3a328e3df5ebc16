import { once } from "node:events";
import { renameSync } from "node:fs";
import { createServer } from "node:net";

import { type Crossing, messageOf } from "../playing/traffic.ts";
import { Wire } from "../playing/wire.ts";

/** Takes the place of a socket, passes each frame on, and tells `note` of it. */
export async function tap(path: string, note: (crossing: Crossing) => void): Promise<void> {
  const hidden = path.replace(/\.sock$/, "-tapped.sock");
  renameSync(path, hidden);
  let [connections, stoppedBy] = [0, 0];
  const listener = createServer((socket) => {
    const [client, server] = [new Wire(socket), Wire.to(hidden)];
    const connection = ++connections;
    const carry = async (from: Crossing["from"], source: Wire, sink: Wire) => {
      for await (const frame of source) {
        // Node drops what it has not yet read when a write fails, as one to a host that has gone does.
        if (from === "client" && connection < stoppedBy) continue;
        if (messageOf(frame).type === "stop") stoppedBy = connection;
        note({ connection, from, frame });
        sink.send(frame);
      }
      note({ connection, from, frame: null });
      sink.socket.end();
    };
    void Promise.all([carry("client", client, server), carry("server", server, client)]);
  });
  await once(listener.unref().listen(path), "listening");
}

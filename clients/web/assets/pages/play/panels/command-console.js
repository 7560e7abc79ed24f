// Runs the commands that are typed into the protocol log. They have a session of their own, so that
// they cannot harm the game.

import { lineTo } from "../../../game/tree.js";
import { ConnectionLost, Refusal } from "../../../protocol/connection.js";

/** Returns a function that sends a line in the position shown. The log will show the reply. */
export function commandConsole(session, nav) {
  let syncedPosition = null;
  let unanswered = 0;
  const ignore = (error) => {
    if (error instanceof ConnectionLost) syncedPosition = null;
    else if (!(error instanceof Refusal)) throw error;
  };
  return async (line) => {
    const { game, node, position } = nav;
    if (!line.split("#")[0].trim()) return;
    if (unanswered++) session.stop();
    const job = async () => {
      if (position !== syncedPosition) {
        session.invalidate();
        await session.syncTo(game, lineTo(node));
        syncedPosition = position;
      }
      await session.ask(line).catch(ignore);
    };
    await session.run(job).catch(ignore);
    unanswered--;
  };
}

// The account's controls in the header, and the dialogs that log in, log out and change a password.

import { button, h } from "../../dom.js";
import { Refusal } from "../../protocol/connection.js";
import { field } from "../../ui/dialog.js";
import { showRequestDialog } from "./dialogs.js";
import { address, isLive, isLong } from "./listings.js";

const PASSWORD_HELP = "At least 8 characters. Only the arena's operator can reset it.";

export function accountControls(arena) {
  const { client, features } = arena;
  const { name, kind } = client.user;
  const control = (label, act) => button(label, null, act, { class: "quiet", "data-key": label });
  if (kind === "guest") {
    const logIn = control("Log in", () => showLogin(arena, { admitsBots: features.uploads }));
    return [logIn, control("Sign up", () => showLogin(arena, { isNew: true }))];
  }
  const link = { class: "button quiet", href: address("player", name) };
  const standIn = isLong(name) && h("span", { class: "stand-in" }, "Account");
  const profile = h("a", link, standIn, h("span", {}, name));
  return [profile, control("Log out", () => logOut(arena))];
}

export function showPasswordChange({ client, tell }) {
  const change = async ({ old, password, again }) => {
    if (password !== again) throw new Refusal("the two new passwords differ");
    await client.send("password", [old, password]);
    tell("Your password is changed, and your other logins have ended.");
  };
  showRequestDialog("Change password", "Change password", change, [
    passwordField("Old password", "old", "current-password"),
    passwordField("New password", "password", "new-password", PASSWORD_HELP),
    passwordField("Once more", "again", "new-password"),
  ]);
}

function showLogin({ client, tell }, { isNew, admitsBots }) {
  const title = isNew ? "Sign up" : "Log in";
  const name = { name: "name", autocomplete: "username", autocapitalize: "off", autofocus: true };
  const purpose = isNew ? "new-password" : "current-password";
  const logIn = async (typed) => {
    await client.logIn(typed.name.trim(), typed.password, { isNew, admitsBots });
    tell(""); // The last notice may have asked for this login.
  };
  showRequestDialog(title, title, logIn, [
    field("Name", h("input", { ...name, required: true, maxlength: 32 })),
    passwordField("Password", "password", purpose, isNew && PASSWORD_HELP),
  ]);
}

/** Logs out. A user whose clock may be running is asked first. */
function logOut({ client, controller, mine }) {
  if (!mine.games.some(isLive)) return controller.perform(() => client.logOut());
  const warning = "You have a game in progress. If you leave, your opponent can claim it.";
  showRequestDialog("Log out?", "Log out", () => client.logOut(), [h("p", {}, warning)]);
}

const passwordField = (label, name, autocomplete, help) =>
  field(label, h("input", { name, autocomplete, type: "password", required: true }), help);

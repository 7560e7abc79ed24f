// Modal dialogs, and the forms and labelled fields that go in them.

import { h, iconButton, noticeBox, patch } from "../dom.js";
import { isSecondClick } from "./double-click.js";

/** The attributes of a field whose text is there to be copied. */
export const COPYABLE = { readonly: true, onfocus: ({ target }) => target.select() };

const DRAFT_KEPT = "What you have entered is still here. To discard it, press Close.";
/** For each open dialog, a function that keeps it open if it holds a draft, and says if it does. */
const draftGuards = new Set();

/** Returns whether an open dialog holds a draft. If one does, it tells the user why it stays. */
export const guardDrafts = () => [...draftGuards].some((guard) => guard());

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

addEventListener("beforeunload", (event) => guardDrafts() && event.preventDefault());

/**
 * Opens a dialog and returns it. The dialog removes itself from the page when it closes. Once a
 * field has been changed, it holds a draft, and Esc or a click beside it no longer closes it.
 */
export function showDialog(title, body, { wide = false, closable = true } = {}) {
  const close = () => dialog.close();
  const onclose = () => {
    draftGuards.delete(guard);
    dialog.remove();
  };
  const guard = () => {
    const hasDraft = closable && dialog.open && fieldValues(dialog) !== firstValues;
    patch(reminder, hasDraft && DRAFT_KEPT);
    return hasDraft;
  };
  const oncancel = (event) => {
    if (event.target === dialog && guard()) event.preventDefault();
  };
  // A browser lets a page refuse only one `cancel` in a row, so Esc is stopped before that.
  const onkeydown = (event) => {
    if (event.key === "Escape" && guard()) event.preventDefault();
  };
  const onmousedown = (event) => {
    if (!closable || event.target !== dialog || isSecondClick()) return;
    if (guard()) event.preventDefault();
    else close();
  };
  const reminder = h("p", { class: "reminder", "aria-live": "polite" });
  const closeButton = closable && iconButton("Close", "close", close);
  const header = h("header", {}, h("h2", {}, title), closeButton);
  const handlers = { onclose, oncancel, onkeydown, onmousedown };
  const content = h("div", { class: "dialog-body" }, header, reminder, body);
  const dialog = h("dialog", { class: wide && "wide", "aria-label": title, ...handlers }, content);
  const firstValues = fieldValues(dialog);
  draftGuards.add(guard);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function fieldValues(dialog) {
  const fields = dialog.querySelectorAll("form :is(input, select, textarea):not([readonly])");
  return JSON.stringify(Array.from(fields, ({ value, checked }) => [value, checked]));
}

/**
 * Opens a dialog with a form, and returns a function that submits given values. If
 * `onSubmit(values)` resolves to a refusal's message, that is shown. Otherwise the dialog closes.
 */
export function showFormDialog(title, button, onSubmit, ...fields) {
  const notice = noticeBox();
  const submit = async (values) => {
    const refusal = await onSubmit(values);
    patch(notice, refusal);
    if (!refusal) dialog.close();
  };
  const dialog = showDialog(title, form(submit, fields, notice, h("footer", {}, button)));
  return submit;
}

/** Builds a form that calls `onSubmit(values, form)` with its fields' values by name. */
export function form(onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h("form", { onsubmit }, children);
}

export const submitButton = (label, attributes) =>
  h("button", { type: "submit", class: "primary", ...attributes }, label);

/** Builds a field whose label stands beside its control. */
export const field = (label, control, help) =>
  h("label", { class: "field" }, h("span", {}, label), control, help && h("small", {}, help));

/** Builds a field whose label stands above its control. */
export const stackedField = (label, control) =>
  h("label", { class: "stacked-field" }, label, control);

/** Builds a drop-down list. Each choice is a pair of a value and its text. */
export function select(name, choices, chosen) {
  const option = ([value, text]) =>
    h("option", { value, selected: String(value) === String(chosen) }, text);
  return h("select", { name }, choices.map(option));
}

/** Asks for the server's token until the user has typed one, and resolves to it. */
export function askToken(wasWrong) {
  let typed = "";
  const submit = ({ token }) => {
    typed = token.trim();
    dialog.close();
  };
  const input = { name: "token", type: "password", required: true, autocomplete: "off" };
  const body = form(
    submit,
    h("p", {}, "This server wants the token that it was started with."),
    wasWrong && noticeBox("That token is wrong."),
    field("Token", h("input", input)),
    h("footer", {}, submitButton("Connect")),
  );
  const dialog = showDialog("Token", body, { closable: false });
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(typed || askToken(wasWrong)));
  });
}

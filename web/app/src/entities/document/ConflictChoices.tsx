import { useId } from "react";
import { listResolutions, type MergeConflict, type Resolution } from "./merge/regions";
import { useMessages } from "./messages";

const MAX_CONTEXT_LENGTH = 60;
/** Longer choices are truncated, since laying out several copies of a whole document would block the page. */
const MAX_CHOICE_LENGTH = 2_000;

interface Props {
  label: string;
  conflict: MergeConflict;
  /** The merged text on each side of the conflict. */
  textBefore: string;
  textAfter: string;
  resolution: Resolution | undefined;
  onChange: (resolution: Resolution) => void;
}

/** Shows each choice as the text that it produces, between the nearest merged lines. */
export function ConflictChoices({ label, conflict, textBefore, textAfter, resolution, onChange }: Props) {
  const messages = useMessages();
  const name = useId();
  const contextBefore = /[^\n]*\n*$/.exec(textBefore.slice(-MAX_CONTEXT_LENGTH))?.[0] ?? "";
  const contextAfter = /^\n*[^\n]*/.exec(textAfter.slice(0, MAX_CONTEXT_LENGTH))?.[0] ?? "";
  const renderChoice = (choice: Resolution, text: string) => (
    <label key={choice}>
      <input
        type="radio"
        name={name}
        value={choice}
        checked={resolution === choice}
        onChange={() => onChange(choice)}
      />
      <b>{messages[choice]}</b>
      <span className="conflict-text">
        {contextBefore.length === MAX_CONTEXT_LENGTH && "…"}
        {contextBefore.toWellFormed()}
        {text ? <mark>{text.slice(0, MAX_CHOICE_LENGTH).toWellFormed()}</mark> : <i>{messages.removed}</i>}
        {text.length > MAX_CHOICE_LENGTH && <i>{messages.truncated(text.length - MAX_CHOICE_LENGTH)}</i>}
        {(text.length > MAX_CHOICE_LENGTH || (!text && /(^|\n)$/.test(contextBefore))) && "\n"}
        {contextAfter.trimEnd().toWellFormed()}
        {contextAfter.length === MAX_CONTEXT_LENGTH && "…"}
      </span>
    </label>
  );
  return (
    <fieldset className="field merge-conflict">
      <legend>{label}</legend>
      <div className="conflict-choices">
        {listResolutions(conflict).map((choice) => renderChoice(choice, conflict[choice] ?? ""))}
      </div>
    </fieldset>
  );
}

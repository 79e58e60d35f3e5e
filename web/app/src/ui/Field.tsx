import { MAX_NAME_CHARACTERS } from "@dibs/client";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { ERROR_MESSAGES } from "@/lib/errors/messages";
import { useLanguage } from "@/lib/i18n/language";

interface LabelProps {
  label: string;
  hint?: string;
}

interface ControlProps extends LabelProps {
  value: string;
  onChange: (value: string) => void;
}

type NativeControlProps<Tag extends "input" | "select"> = ControlProps &
  Omit<ComponentProps<Tag>, keyof ControlProps>;

/** The error that the enclosing `Form` displays at the control whose `id` is `controlId`. */
export const FieldErrorContext = createContext<{ controlId: string; message: string } | undefined>(undefined);

// The server's definition of a visible character. The listed letters and symbols render as nothing.
const VISIBLE_CHARACTER = /[^\u115f\u2800\u1160\u3164\uffa0\p{Z}\p{Cf}\p{Cc}\p{Mn}\p{Me}]/u;

function Field({ label, hint, children }: LabelProps & { children: (props: object) => ReactNode }) {
  const id = useId();
  const fieldError = use(FieldErrorContext);
  const errorMessage = fieldError?.controlId === id ? fieldError.message : undefined;
  const descriptionIds = [errorMessage && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        className: "input",
        "aria-invalid": errorMessage ? true : undefined,
        "aria-describedby": descriptionIds || undefined,
      })}
      {errorMessage && (
        <p className="field-error" id={`${id}-error`} role="alert">
          {errorMessage}
        </p>
      )}
      {hint && (
        <p className="muted" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

interface InputProps extends NativeControlProps<"input"> {
  /** If it is a non-empty string, the `Form` displays it at this input instead of submitting. */
  validationError?: string | false;
}

export function Input({ label, hint, onChange, validationError = false, ...rest }: InputProps) {
  return (
    <Field label={label} hint={hint}>
      {(props) => (
        <input
          {...props}
          ref={(input) => input?.setCustomValidity(validationError === false ? "" : validationError)}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

/** A required input for a name or title, which rejects a value that has no visible character. */
export function NameInput(props: InputProps) {
  const { blank } = ERROR_MESSAGES[useLanguage()];
  return (
    <Input
      required
      maxLength={MAX_NAME_CHARACTERS}
      autoComplete="off"
      validationError={!!props.value && !VISIBLE_CHARACTER.test(props.value) && blank}
      {...props}
    />
  );
}

export function Select({
  label,
  hint,
  onChange,
  options,
  ...rest
}: NativeControlProps<"select"> & { options: [string, string][] }) {
  return (
    <Field label={label} hint={hint}>
      {(props) => (
        <select {...props} {...rest} onChange={(event) => onChange(event.target.value)}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Toggle({
  label,
  hint,
  checked,
  onChange,
}: LabelProps & { checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label className="toggle">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span>
        {label}
        {hint && <span className="muted">{hint}</span>}
      </span>
    </label>
  );
}

import { type ReactNode, useState } from "react";
import { describeError, getErrorField } from "@/lib/errors/describeError";
import { describeValidity } from "@/lib/errors/describeValidity";
import { useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { Button } from "./Button";
import { ErrorBanner } from "./ErrorBanner";
import { FieldErrorContext } from "./Field";

interface Props {
  submitLabel: string;
  submitVariant?: "primary" | "danger";
  onSubmit: () => Promise<unknown>;
  /** Displayed after a successful submission, until the next change. */
  successMessage?: string;
  secondaryAction?: ReactNode;
  children: ReactNode;
}

/**
 * Validates its inputs, then calls `onSubmit`. A failed constraint, or a rejection that names an input's
 * `name`, is displayed at that input. Any other rejection is displayed in a banner. The input is kept.
 */
export function Form({
  submitLabel,
  submitVariant = "primary",
  onSubmit,
  successMessage,
  secondaryAction,
  children,
}: Props) {
  const language = useLanguage();
  const [isSubmitted, setIsSubmitted] = useState(false);
  const [fieldError, setFieldError] = useState<{ controlId: string; message: string }>();
  const showFieldError = (control: HTMLElement, message: string) => {
    setFieldError({ controlId: control.id, message });
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  };
  const action = useAction(async (form: HTMLFormElement) => {
    setFieldError(undefined);
    const invalidInput = form.querySelector<HTMLInputElement>(".field > .input:invalid");
    if (invalidInput) return showFieldError(invalidInput, describeValidity(language, invalidInput));
    try {
      await onSubmit();
      setIsSubmitted(true);
    } catch (error) {
      const control = findControl(form, getErrorField(error));
      if (!control) throw error;
      showFieldError(control, describeError(language, error));
    }
  });

  return (
    <form
      className="stack"
      noValidate
      onChange={() => {
        setIsSubmitted(false);
        setFieldError(undefined);
      }}
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.busy) action.run(event.currentTarget);
      }}
    >
      <FieldErrorContext value={fieldError}>{children}</FieldErrorContext>
      <ErrorBanner error={action.error} />
      <div className="row justify-end">
        {successMessage && (
          <span className="muted" role="status">
            {isSubmitted && successMessage}
          </span>
        )}
        {secondaryAction}
        <Button type="submit" variant={submitVariant} busy={action.busy}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}

/** Returns the control named after the innermost segment of `field`: `endDate` for `schedule.endDate`. */
function findControl(form: HTMLFormElement, field = ""): HTMLElement | undefined {
  return field
    .split(".")
    .flatMap((name) => form.querySelector<HTMLElement>(`.field > .input[name="${name}"]`) ?? [])
    .at(-1);
}

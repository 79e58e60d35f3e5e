import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  variant?: "primary" | "subtle" | "icon" | "danger";
  /** Ignores clicks but, unlike `disabled`, keeps the keyboard focus. */
  busy?: boolean;
}

export function Button({ variant, busy = false, className = "", onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${variant ?? ""} ${className}`}
      aria-disabled={busy || undefined}
      onClick={(event) => {
        if (busy) event.preventDefault();
        else onClick?.(event);
      }}
      {...rest}
    />
  );
}

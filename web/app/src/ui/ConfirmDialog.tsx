import { createContext, type ReactNode, use, useState } from "react";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

export interface ConfirmationProps {
  title: string;
  body: string;
  confirmLabel: string;
  onConfirm: () => unknown;
}

export function ConfirmDialog({
  title,
  body,
  confirmLabel,
  onConfirm,
  onClose,
}: ConfirmationProps & { onClose: () => void }) {
  const commonMessages = useCommonMessages();
  const confirmAndClose = async () => {
    await onConfirm();
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        submitLabel={confirmLabel}
        onSubmit={confirmAndClose}
        secondaryAction={<Button onClick={onClose}>{commonMessages.cancel}</Button>}
      >
        <p>{body}</p>
      </Form>
    </Dialog>
  );
}

/** Displays a confirmation outside the `ConfirmButton`, so that it stays open if that button is unmounted. */
export const ConfirmationContext = createContext<((confirmation: ConfirmationProps) => void) | null>(null);

interface ButtonProps extends ConfirmationProps {
  variant?: "danger" | "subtle" | "icon";
  label?: string;
  children: ReactNode;
}

/** A button that opens a confirmation dialog before it calls `onConfirm`. */
export function ConfirmButton({ variant, label, children, ...confirmation }: ButtonProps) {
  const [isOpen, setIsOpen] = useState(false);
  const showConfirmation = use(ConfirmationContext);
  const openDialog = () => (showConfirmation ? showConfirmation(confirmation) : setIsOpen(true));
  return (
    <>
      <Button variant={variant} aria-label={label} title={label} onClick={openDialog}>
        {children}
      </Button>
      {isOpen && <ConfirmDialog {...confirmation} onClose={() => setIsOpen(false)} />}
    </>
  );
}

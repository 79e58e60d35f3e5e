import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { Button } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog that is open while it is mounted. The browser traps and restores the focus. */
export function Dialog({ title, onClose, children }: Props) {
  const commonMessages = useCommonMessages();
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} className="dialog" closedby="any" aria-labelledby={titleId} onCancel={onClose}>
      <div className="stack">
        <div className="row">
          <h2 className="grow" id={titleId}>
            {title}
          </h2>
          <Button variant="icon" aria-label={commonMessages.close} onClick={onClose}>
            <X />
          </Button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

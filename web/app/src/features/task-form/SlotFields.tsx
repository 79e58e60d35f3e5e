import { Plus, X } from "lucide-react";
import { Button } from "@/ui/Button";
import { Input } from "@/ui/Field";
import { useMessages } from "./messages";

const MAX_SLOTS = 12;

export function SlotFields({
  value: slots,
  onChange,
}: {
  value: string[];
  onChange: (slots: string[]) => void;
}) {
  const messages = useMessages();
  return (
    <div className="field-grid slots">
      {slots.map((slot, index) => (
        <div className="slot" key={index}>
          <Input
            label={messages.slot(index + 1)}
            type="time"
            required
            validationError={!!slot && slots.indexOf(slot) < index && messages.duplicateSlots}
            value={slot}
            onChange={(time) => onChange(slots.with(index, time))}
          />
          {slots.length > 2 && (
            <Button
              variant="icon"
              aria-label={messages.removeSlot(index + 1)}
              onClick={() => onChange(slots.toSpliced(index, 1))}
            >
              <X />
            </Button>
          )}
        </div>
      ))}
      {slots.length < MAX_SLOTS && (
        <Button onClick={() => onChange([...slots, ""])}>
          <Plus />
          {messages.addSlot}
        </Button>
      )}
    </div>
  );
}

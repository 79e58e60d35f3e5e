import type { Task } from "@dibs/client";
import { useState } from "react";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useCardActions } from "./actionsContext";
import type { Card } from "./cards";
import { useMessages } from "./messages";

function useStockLabel(count = 0): string {
  const messages = useMessages();
  const language = useLanguage();
  return count > 0 ? messages.stockCount(count.toLocaleString(language)) : messages.noStock;
}

/** Shows the remaining stock and when it runs out, with a refill button once it is low. */
export function StockStatus({ card: { task, agenda } }: { card: Card }) {
  const messages = useMessages();
  const language = useLanguage();
  const { openMenu } = useCardActions();
  const { stock } = task;
  const stockLabel = useStockLabel(stock?.count);
  if (!stock) return null;
  const isLow = stock.count <= (stock.warnAt ?? 0) || stock.count < stock.perCheck;
  const runsOutOn = stock.count > 0 && agenda?.runsOutOn;
  return (
    <div className="row justify-between">
      <p className={isLow ? "warning" : "muted"}>
        {stockLabel}
        {runsOutOn && ` · ${messages.runsOut(getDateFormat(language).day(Date.parse(runsOutOn)))}`}
      </p>
      {isLow && <Button onClick={() => openMenu(task.id, "refill")}>{messages.refill}</Button>}
    </div>
  );
}

export function RefillDialog({ task, onClose }: { task: WithId<Task>; onClose: () => void }) {
  const messages = useMessages();
  const { call } = useAccount();
  const [requestId] = useState(() => crypto.randomUUID());
  const [amount, setAmount] = useState("");
  const count = task.stock?.count ?? 0;
  // A negative count is displayed as none left, so the refill starts from zero.
  const [shortfall] = useState(Math.max(0, -count));
  const delta = Number((Number(amount) + shortfall).toFixed(3));
  return (
    <Dialog title={getTaskLabel(task)} onClose={onClose}>
      <Form
        submitLabel={messages.refill}
        onSubmit={() => call("adjustStock", { taskId: task.id, delta, requestId }).then(onClose)}
      >
        <Input
          label={messages.refillAmount}
          hint={useStockLabel(count)}
          name="delta"
          type="number"
          inputMode="decimal"
          required
          min={0.001}
          step={0.001}
          data-autofocus
          value={amount}
          onChange={setAmount}
        />
      </Form>
    </Dialog>
  );
}

import { useState } from "react";
import { useGroup } from "@/entities/group/context";
import { addDays } from "@/lib/time";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { Dialog } from "@/ui/Dialog";
import { Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { downloadCsv } from "./fetchHistory";
import { useMessages } from "./messages";

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const messages = useMessages();
  const { call } = useAccount();
  const { group, format } = useGroup();
  const [to, setTo] = useState(() => format.date(connection.now()));
  const [from, setFrom] = useState(() => addDays(to, -365));

  const exportActs = () => downloadCsv(call, group.name, { groupId: group.id, from, to }).then(onClose);

  return (
    <Dialog title={messages.exportTitle} onClose={onClose}>
      <Form submitLabel={messages.exportSubmit} onSubmit={exportActs}>
        <p className="muted">{messages.exportBody}</p>
        <div className="field-grid">
          <Input label={messages.from} type="date" required value={from} onChange={setFrom} />
          <Input label={messages.to} type="date" required min={from} value={to} onChange={setTo} />
        </div>
      </Form>
    </Dialog>
  );
}

import { MAX_NOTE_CHARACTERS, type TapDetails } from "@dibs/client";
import { type ReactNode, useState } from "react";
import { useGroup } from "@/entities/group/context";
import { getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import { connection, tapQueue } from "@/services/backend/clients";
import { Banner } from "@/ui/Banner";
import { Dialog } from "@/ui/Dialog";
import { Input, NameInput, Select } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useCheckMessages } from "./messages";
import { createTapOptions } from "./tapOptions";

const NO_ACCOUNT = "-";

interface Props {
  title: string;
  submitLabel?: string;
  onSubmit: (details: TapDetails) => unknown;
  onClose: () => void;
  children?: ReactNode;
}

/** A form for a tap's performer and note. */
export function TapDetailsDialog({ title, submitLabel, onSubmit, onClose, children }: Props) {
  const messages = useCheckMessages();
  const { uid } = useAccount();
  const { members } = useGroup().group;
  const [performerUid, setPerformerUid] = useState(uid);
  const [name, setName] = useState("");
  const [note, setNote] = useState("");
  const otherMemberOptions = Object.entries(members).flatMap(([id, member]): [string, string][] =>
    id === uid ? [] : [[id, member.name]],
  );
  const submitDetails = async () => {
    const performer =
      performerUid === NO_ACCOUNT
        ? { forName: name.trim() }
        : performerUid === uid
          ? {}
          : { forUid: performerUid };
    await onSubmit({ ...performer, note: note.trim() || undefined });
    onClose();
  };

  return (
    <Dialog title={title} onClose={onClose}>
      <Form submitLabel={submitLabel ?? messages.record} onSubmit={submitDetails}>
        {children}
        <Select
          label={messages.performer}
          options={[
            [uid, messages.performerSelf],
            ...otherMemberOptions,
            [NO_ACCOUNT, messages.performerWithoutAccount],
          ]}
          value={performerUid}
          onChange={setPerformerUid}
        />
        {performerUid === NO_ACCOUNT && (
          <NameInput label={messages.performerName} value={name} onChange={setName} />
        )}
        <Input
          label={messages.note}
          maxLength={MAX_NOTE_CHARACTERS}
          autoComplete="off"
          value={note}
          onChange={setNote}
        />
      </Form>
    </Dialog>
  );
}

interface LogCheckDialogProps extends Pick<Props, "title" | "onClose"> {
  taskId: string;
  defaultTime: number;
  /** The period to record. Without it, the user's choice among `periodOptions` or the time selects one. */
  periodKey?: string;
  /** Pairs of a period's key and its label. */
  periodOptions?: [string, string][];
  /** The zone in which the time is entered. The default is the group's. */
  timeZone?: string;
  /** Returns why the entry may be a double dose. Submitting with a warning displayed confirms it. */
  getWarning?: (at: number, periodKey: string | undefined) => string | undefined;
}

/** A `TapDetailsDialog` with a time input, which enqueues a `logCheck`. */
export function LogCheckDialog({
  taskId,
  title,
  defaultTime,
  periodOptions = [],
  onClose,
  ...props
}: LogCheckDialogProps) {
  const messages = useCheckMessages();
  const { group } = useGroup();
  const format = getZoneFormat(useLanguage(), props.timeZone ?? group.timeZone);
  const [localTime, setLocalTime] = useState(format.localDateTime(defaultTime));
  const [selectedKey, setSelectedKey] = useState("");
  const periodKey = props.periodKey ?? (selectedKey || undefined);
  // A `datetime-local` input accepts years that `Date` cannot represent.
  const at = Number.isNaN(Date.parse(`${localTime}Z`)) ? NaN : format.parseLocalDateTime(localTime);
  const warning = props.getWarning?.(at, periodKey);
  const enqueueLogCheck = (details: TapDetails) =>
    tapQueue.log(taskId, at, createTapOptions(title, { ...details, periodKey, doneAnyway: !!warning }));
  return (
    <TapDetailsDialog
      title={title}
      submitLabel={warning && messages.recordAnyway}
      onSubmit={enqueueLogCheck}
      onClose={onClose}
    >
      <Input
        label={messages.performedAt}
        type="datetime-local"
        required
        max={format.localDateTime(connection.now())}
        value={localTime}
        onChange={setLocalTime}
      />
      {periodOptions.length > 0 && (
        <Select
          label={messages.countsFor}
          options={[["", messages.countsForTime], ...periodOptions]}
          value={selectedKey}
          onChange={setSelectedKey}
        />
      )}
      {warning && <Banner tone="warn" title={warning} />}
    </TapDetailsDialog>
  );
}

import type { CreateDocument, DocumentResult } from "@dibs/client";
import { getDocFromServer } from "firebase/firestore";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useGroup } from "@/entities/group/context";
import { LocalizedError } from "@/lib/errors/describeError";
import { useIdempotentCreate } from "@/lib/useIdempotentCreate";
import { useAccount } from "@/services/backend/account";
import { getDocumentReference } from "@/services/firestore/database";
import { getDocumentPath } from "@/services/firestore/paths";
import { Dialog } from "@/ui/Dialog";
import { NameInput } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useMessages } from "./messages";

export function NewDocumentDialog({ onClose }: { onClose: () => void }) {
  const messages = useMessages();
  const { call } = useAccount();
  const { group, paths } = useGroup();
  const renameDocument = async ({ docId }: DocumentResult, args: CreateDocument) => {
    const snapshot = await getDocFromServer(getDocumentReference(getDocumentPath("documents", docId)));
    const result = await call("saveDocument", {
      docId,
      lockId: crypto.randomUUID(),
      saveId: crypto.randomUUID(),
      baseVersion: snapshot.get("version") as number,
      content: snapshot.get("content") as string,
      title: args.title,
    });
    if (result.status === "conflict") throw new LocalizedError(messages.renameConflict);
  };
  const createOnce = useIdempotentCreate({
    create: (args: CreateDocument) => call("createDocument", args),
    update: renameDocument,
  });
  const [title, setTitle] = useState("");
  const createDocument = async () => {
    const { docId } = await createOnce({ groupId: group.id, title });
    navigate(`${paths.document(docId)}?edit`);
  };
  return (
    <Dialog title={messages.newTitle} onClose={onClose}>
      <Form submitLabel={messages.create} onSubmit={createDocument}>
        <NameInput name="title" label={messages.title} data-autofocus value={title} onChange={setTitle} />
      </Form>
    </Dialog>
  );
}

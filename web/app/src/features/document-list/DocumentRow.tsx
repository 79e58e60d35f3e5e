import { holderOf } from "@dibs/client";
import { Lock } from "lucide-react";
import { memo, useMemo } from "react";
import { Link } from "wouter";
import type { DocumentSummary } from "@/entities/document/types";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { useMessages } from "./messages";
import { createSnippet, type Passage, splitAtMatches } from "./search/matchText";

interface Props {
  summary: WithId<DocumentSummary>;
  now: number;
  hasDraft: boolean;
  terms: string[];
  passages: Passage[] | undefined;
}

export const DocumentRow = memo(function DocumentRow({ summary, now, hasDraft, terms, passages }: Props) {
  const messages = useMessages();
  const { format, paths } = useGroup();
  const holder = holderOf(summary, now, useAccount().uid);
  const snippet = useMemo(() => passages && createSnippet(passages, terms), [passages, terms]);
  const highlightMatches = (text: string) =>
    splitAtMatches(text, terms).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
  return (
    <li>
      <Link className="list-item document" to={paths.document(summary.id)}>
        <span className="grow">
          <b>{highlightMatches(summary.title)}</b>
          {snippet && <span className="snippet">{highlightMatches(snippet)}</span>}
          <span className="muted">
            {messages.updated(summary.updatedByName, format.relativeTime(summary.updatedAt, now))}
          </span>
        </span>
        {hasDraft && <span className="badge tone-warn">{messages.hasDraft}</span>}
        {holder && (
          <span className="badge tone-info">
            <Lock />
            {holder.isYou ? messages.editingBySelf : messages.editingByOther(holder.name)}
          </span>
        )}
      </Link>
    </li>
  );
});

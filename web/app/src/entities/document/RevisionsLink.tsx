import { History } from "lucide-react";
import { Link } from "wouter";
import { useGroup } from "@/entities/group/context";
import { useMessages } from "./messages";

export function RevisionsLink({ docId }: { docId: string }) {
  return (
    <Link className="button subtle" to={useGroup().paths.revisions(docId)}>
      <History />
      {useMessages().revisions}
    </Link>
  );
}

import type { Group } from "@dibs/client";
import { createContext, use } from "react";
import type { Format } from "@/lib/i18n/format";
import type { getGroupPaths } from "@/lib/routePaths";
import { useAccount } from "@/services/backend/account";
import { useQuery, type WithId } from "@/services/firestore/hooks";
import queries from "./queries.json";

export interface CurrentGroup {
  group: WithId<Group>;
  myName: string;
  isOwner: boolean;
  /** Formatters for the group's time zone. */
  format: Format;
  paths: ReturnType<typeof getGroupPaths>;
}

export const GroupContext = createContext<CurrentGroup | null>(null);

export function useGroup(): CurrentGroup {
  const current = use(GroupContext);
  if (!current) throw new Error("useGroup must be called inside a GroupProvider.");
  return current;
}

export function useGroups() {
  return useQuery<Group>(queries.groups, { values: [useAccount().uid] });
}

export const getLastGroupKey = (uid: string): string => `dibs.group:${uid}`;

import { Check, ChevronsUpDown } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useGroup, useGroups } from "@/entities/group/context";
import { getGroupPaths } from "@/lib/routePaths";
import { Avatar } from "@/ui/Avatar";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { useMessages } from "./messages";

export function GroupSwitcher() {
  const messages = useMessages();
  const { group } = useGroup();
  const groups = useGroups().value?.toSorted((a, b) => a.createdAt - b.createdAt);
  const [open, setOpen] = useState(false);
  const closeDialog = () => setOpen(false);

  return (
    <>
      <Button
        className="group-switcher"
        aria-label={messages.switchGroup(group.name)}
        onClick={() => setOpen(true)}
      >
        <span>{group.name}</span>
        <ChevronsUpDown />
      </Button>
      {open && (
        <Dialog title={messages.yourGroups} onClose={closeDialog}>
          <ul className="card list">
            {groups?.map(({ id, name }) => (
              <li key={id}>
                <Link
                  className="list-item"
                  to={getGroupPaths(id).today}
                  aria-current={id === group.id}
                  onClick={closeDialog}
                >
                  <Avatar name={name} />
                  <span className="grow">{name}</span>
                  {id === group.id && <Check />}
                </Link>
              </li>
            ))}
          </ul>
          <div className="row">
            <Link className="button" to="/new">
              {messages.newGroup}
            </Link>
            <Link className="button" to="/join">
              {messages.joinGroup}
            </Link>
          </div>
        </Dialog>
      )}
    </>
  );
}

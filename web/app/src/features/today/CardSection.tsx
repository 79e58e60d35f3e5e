import { useState } from "react";
import { Button } from "@/ui/Button";
import type { Card, SectionName } from "./cards";
import { useMessages } from "./messages";
import { ResumeAllButton } from "./PauseDialog";
import { TaskCard } from "./TaskCard";

/** With more cards than this, the tasks that are not due are collapsed at first. */
const MAX_EXPANDED_CARDS = 3;

interface Props {
  name: SectionName;
  cards: Card[];
  isOnlySection: boolean;
  /** The URL's `task` parameter. */
  linkedTaskId: string | null;
}

export function CardSection({ name, cards, isOnlySection, linkedTaskId }: Props) {
  const messages = useMessages();
  const [isExpanded, setIsExpanded] = useState(false);
  const isCollapsible =
    name === "notDue" &&
    cards.length > MAX_EXPANDED_CARDS &&
    !cards.some(({ task }) => task.id === linkedTaskId);
  const pausedTasks =
    name === "notDue" ? cards.filter(({ phase }) => phase === "paused").map(({ task }) => task) : [];
  const cardsBySubject = Map.groupBy(
    isCollapsible && !isExpanded ? [] : cards,
    ({ task }) => task.subject ?? "",
  );

  return (
    <section className="task-section">
      <div className={isOnlySection && name === "due" ? "visually-hidden" : "row"}>
        <h2 className="grow">{messages.sections[name]}</h2>
        {pausedTasks.length > 1 && <ResumeAllButton tasks={pausedTasks} />}
        {isCollapsible && (
          <Button aria-expanded={isExpanded} onClick={() => setIsExpanded(!isExpanded)}>
            {isExpanded ? messages.collapse : messages.expand(cards.length)}
          </Button>
        )}
      </div>
      {[...cardsBySubject].map(([subject, subjectCards]) => (
        <div className="task-section" key={subject}>
          {(subject || cardsBySubject.size > 1) && (
            <h3 className="subject">{subject || messages.noSubject}</h3>
          )}
          <ul className="tasks">
            {subjectCards.map((card) => (
              <TaskCard key={card.task.id} card={card} isLinkTarget={card.task.id === linkedTaskId} />
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}

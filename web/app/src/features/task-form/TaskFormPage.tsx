import { useGroup } from "@/entities/group/context";
import { useTasks } from "@/entities/task/useTasks";
import { Loading, Page } from "@/ui/Page";
import { useMessages } from "./messages";
import { TaskForm } from "./TaskForm";

export default function TaskFormPage({ taskId }: { taskId?: string }) {
  const messages = useMessages();
  const { paths } = useGroup();
  const { value: tasks, isFresh } = useTasks();
  const task = tasks?.find(({ id }) => id === taskId);
  return (
    <Page
      title={taskId ? messages.editTask : messages.newTask}
      back={{ to: paths.today, label: messages.back }}
    >
      {task || !taskId ? <TaskForm task={task} /> : isFresh ? <p>{messages.notFound}</p> : <Loading />}
    </Page>
  );
}

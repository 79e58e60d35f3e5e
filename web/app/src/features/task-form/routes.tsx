import { lazy } from "react";
import { Route } from "wouter";

const TaskFormPage = lazy(() => import("./TaskFormPage"));

export const taskFormRoutes = (
  <>
    <Route path="/g/:groupId/tasks/new">{() => <TaskFormPage />}</Route>
    <Route path="/g/:groupId/tasks/:id/edit">{({ id }) => <TaskFormPage key={id} taskId={id} />}</Route>
  </>
);

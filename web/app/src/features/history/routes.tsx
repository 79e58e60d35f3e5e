import { lazy } from "react";
import { Route } from "wouter";

const HistoryPage = lazy(() => import("./HistoryPage"));
const TaskHistoryPage = lazy(() => import("./TaskHistoryPage"));
const ReportPage = lazy(() => import("./report/ReportPage"));

export const historyRoutes = (
  <>
    <Route path="/g/:groupId/history" component={HistoryPage} />
    <Route path="/g/:groupId/history/report" component={ReportPage} />
    <Route path="/g/:groupId/history/:id">{({ id }) => <TaskHistoryPage key={id} taskId={id} />}</Route>
  </>
);

import { lazy } from "react";
import { Route } from "wouter";

const DocumentPage = lazy(() => import("./DocumentPage"));

export const documentRoutes = (
  <Route path="/g/:groupId/documents/:id">{({ id }) => <DocumentPage key={id} docId={id} />}</Route>
);

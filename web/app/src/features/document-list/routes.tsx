import { lazy } from "react";
import { Route } from "wouter";

const DocumentListPage = lazy(() => import("./DocumentListPage"));

export const documentListRoutes = <Route path="/g/:groupId/documents" component={DocumentListPage} />;

import { lazy } from "react";
import { Route } from "wouter";
import { ACCOUNT_PATH } from "@/lib/routePaths";

const AccountPage = lazy(() => import("./AccountPage"));

export const accountRoutes = <Route path={ACCOUNT_PATH} component={AccountPage} />;

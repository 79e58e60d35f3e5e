import { Route } from "wouter";
import { TodayPage } from "./TodayPage";

export const todayRoutes = <Route path="/g/:groupId/today" component={TodayPage} />;

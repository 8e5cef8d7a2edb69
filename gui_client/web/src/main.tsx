/** The entry point, which loads the styles and mounts the app. */

import { render } from "preact";
import { App } from "./app";
import "./styles/base.css";
import "./styles/battle.css";
import "./styles/contest.css";
import "./styles/live.css";
import "./styles/panels.css";
import "./styles/review.css";
import "./styles/tournament.css";

const home = document.currentScript?.dataset.home;

// An exported page's replay follows this script, so wait for all of the page.
addEventListener("DOMContentLoaded", () => {
  render(<App home={home} />, document.getElementById("app") as HTMLElement);
});

// All the cases run in one process, so that they share one browser.
import "./lessons.js";
import "./controls.js";
import "./programs.js";

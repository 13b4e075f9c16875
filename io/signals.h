/* io/signals.h: the signals that stop a run. */
#pragma once

/* From here on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE only asks the run to stop, so that it
 * can finish its files. The same again, a second or more later, kills. */
void catch_stop_signals(void);

/* The signal that asked the run to stop, or 0. */
int stop_signal(void);
